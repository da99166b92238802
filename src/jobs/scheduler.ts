import { describeProblem, messageOf } from '../domain/errors.js';
import type { Settings } from '../domain/settings.js';
import { sourceKey } from '../domain/source.js';
import { HOUR, MINUTE } from '../domain/time.js';
import { dueAt } from '../domain/timing.js';
import { type Context, linkedAbort, notify } from './context.js';
import { exportTopic } from './export.js';
import type { SourceResult } from './options.js';
import { runPass } from './pass.js';
import { adapterWarnings, type PlannedTask, planTopic } from './plan.js';
import { prune } from './prune.js';
import { ScheduledExports } from './scheduled-exports.js';
import { forEachTopic, selectTopics, syncTopic } from './topic-state.js';

export interface SchedulerOptions {
  /** Configuration problems, each once while it lasts, and warnings from exports. */
  onWarning?: (message: string) => void;
  /** A fault of ours, such as a full disk. The scheduler carries on, and tries again. */
  onError?: (error: Error) => void;
}

export interface Scheduler {
  /** False once it has stopped, and while it cannot read its configuration or use the database. */
  readonly healthy: boolean;
  /** Looks for work now, and resolves when that work is done and exported. */
  runNow(): Promise<void>;
  /** Aborts the fetches under way, frees their leases and writes the files a last time. */
  stop(): Promise<void>;
}

/** An idle tick only compares the configuration files and the database's change counter with the last ones. */
const TICK_MS = 1000;
/** An attempt that left its source due, such as one while offline, is not repeated sooner than this. */
const RETRY_MS = MINUTE;
/** Ticks this far apart mean that the machine slept. */
const SLEEP_GAP_MS = MINUTE;
/** After a sleep everything is overdue. This many start each tick until we have caught up. */
const CATCH_UP_PER_TICK = 16;

export class RunningScheduler implements Scheduler {
  private readonly stopping: ReturnType<typeof linkedAbort>;
  private readonly exports = new ScheduledExports();
  private readonly passes = new Set<Promise<void>>();
  /** By `source_id`: until when a source is left alone. Infinity while it is being fetched. */
  private readonly held = new Map<string, number>();
  private timer: NodeJS.Timeout | undefined;
  private ticking: Promise<void>;
  private chores: Promise<void> | null = null;
  private inputs: unknown[] = [];
  private plan: PlannedTask[] = [];
  private warned = new Set<string>();
  private failure: string | null = null;
  private lastTickAt: number;
  private planAgainAt = 0;
  private prunedAt = 0;
  private catchingUp = false;

  constructor(
    private readonly context: Context,
    private readonly options: SchedulerOptions,
  ) {
    this.stopping = linkedAbort(context.stop.controller.signal);
    this.lastTickAt = context.now();
    this.ticking = context.topics.preload().catch(() => {});
    void this.loop();
  }

  get healthy(): boolean {
    return !this.stopped && this.failure === null;
  }

  async runNow(): Promise<void> {
    do {
      await this.tick();
      await Promise.all(this.passes);
    } while (this.catchingUp && this.healthy);
    await this.finishChores();
  }

  async stop(): Promise<void> {
    if (!this.stopped) this.stopping.controller.abort();
    this.stopping.release();
    clearTimeout(this.timer);
    await this.ticking;
    await Promise.all(this.passes);
    await this.finishChores();
  }

  private get stopped(): boolean {
    return this.stopping.controller.signal.aborted;
  }

  private async loop(): Promise<void> {
    await this.tick();
    if (this.stopped) return;
    this.startChores(false);
    this.timer = setTimeout(() => void this.loop(), TICK_MS);
  }

  /** Ticks never overlap, and never reject. */
  private tick(): Promise<void> {
    this.ticking = this.ticking.then(() => this.startWhatIsDue()).catch((error: unknown) => this.fail(error));
    return this.ticking;
  }

  /** The same fault is reported once, not once a second. */
  private fail(error: unknown): void {
    const message = messageOf(error);
    if (message !== this.failure)
      notify(this.options.onError, error instanceof Error ? error : new Error(message));
    this.failure = message;
  }

  private async startWhatIsDue(): Promise<void> {
    if (this.stopped) return;
    const now = this.context.now();
    const jumped = Math.abs(now - this.lastTickAt) > SLEEP_GAP_MS;
    this.lastTickAt = now;
    const settings = await this.replan(jumped || this.catchingUp || now >= this.planAgainAt);
    if (!settings || this.stopped) return;

    for (const [id, until] of this.held) if (until <= now || (jumped && until !== Infinity)) this.held.delete(id);
    const due = this.plan.filter(({ skip, state }) => skip === null && !this.held.has(state.source_id));
    this.catchingUp = (jumped || this.catchingUp) && due.length > CATCH_UP_PER_TICK;
    if (due.length > 0) this.startPass(this.catchingUp ? due.slice(0, CATCH_UP_PER_TICK) : due, settings);
    // At least once a minute, for what no due time announces: a lease that runs out, a source that expires.
    const times = [...this.plan.map(({ state }) => dueAt(state)), ...this.held.values()];
    this.planAgainAt = times.reduce(
      (soonest, time) => (time > now ? Math.min(soonest, time) : soonest),
      now + MINUTE,
    );
  }

  /** Resolves to `null`, having done next to nothing, if nothing has changed since the last plan. */
  private async replan(always: boolean): Promise<Settings | null> {
    const { context } = this;
    const { settings, problems: unknownKeys } = context.configuration();
    const topics = selectTopics(context);
    const inputs = [
      JSON.stringify([settings, unknownKeys]),
      await context.db.read(() => context.db.version()),
      ...topics,
    ];
    if (!always && inputs.length === this.inputs.length && inputs.every((input, i) => input === this.inputs[i]))
      return null;

    const { done: states, problems } = await forEachTopic(context, topics, (topic) => syncTopic(context, topic));
    this.plan = states.flatMap((state) => planTopic(context, state, false));
    this.exports.observe(states, context.now());
    this.inputs = inputs;
    if (this.passes.size === 0 && this.held.size === 0) this.failure = null;

    const warnings = new Set([...problems.map(describeProblem), ...adapterWarnings(this.plan)]);
    for (const warning of warnings) if (!this.warned.has(warning)) notify(this.options.onWarning, warning);
    this.warned = warnings;
    return settings;
  }

  /** Passes run side by side, so a hung source keeps no later one waiting. */
  private startPass(tasks: PlannedTask[], settings: Settings): void {
    const unfinished = new Set(tasks.map(({ state }) => state.source_id));
    for (const id of unfinished) this.held.set(id, Infinity);
    const onResult = ({ topic_id, source_id, outcome, reason }: SourceResult): void => {
      const id = sourceKey(topic_id, source_id);
      unfinished.delete(id);
      this.failure = null;
      this.planAgainAt = 0;
      if (outcome === 'offline' || reason === 'rate_limited') this.held.set(id, this.context.now() + RETRY_MS);
      else this.held.delete(id);
    };
    // Sources fall due at different times, so one pass seldom has the three hosts that prove an outage.
    const witnesses = (): PlannedTask[] =>
      this.plan.filter(
        ({ skip, state }) =>
          (skip === null || skip === 'not_due') && state.last_success_at !== null && state.error_count === 0,
      );
    const pass = runPass(this.context, tasks, {
      settings,
      force: false,
      signal: this.stopping.controller.signal,
      witnesses,
      onResult,
    })
      .then(
        () => {},
        (error: unknown) => {
          for (const id of unfinished) this.held.set(id, this.context.now() + RETRY_MS);
          if (!this.stopped) this.fail(error);
        },
      )
      .finally(() => this.passes.delete(pass));
    this.passes.add(pass);
  }

  private async finishChores(): Promise<void> {
    while (this.chores) await this.chores;
    await this.startChores(true);
  }

  /** Exporting and pruning run beside the ticks, one round at a time. */
  private startChores(all: boolean): Promise<void> {
    this.chores ??= this.doChores(all)
      .catch((error: unknown) => this.fail(error))
      .finally(() => {
        this.chores = null;
      });
    return this.chores;
  }

  private async doChores(all: boolean): Promise<void> {
    const { context, options } = this;
    if (all) {
      await this.replan(true);
      this.planAgainAt = 0;
    }
    await this.exports.flush(all, async (topic, format) => {
      const exported = await exportTopic(context, topic, format).catch((error: unknown) => this.fail(error));
      for (const warning of exported?.warnings ?? []) notify(options.onWarning, warning);
      return exported !== undefined;
    });
    if (this.stopped || Math.abs(context.now() - this.prunedAt) < HOUR) return;
    this.prunedAt = context.now();
    await prune(context, {});
  }
}
