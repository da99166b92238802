import { codeOf, describeProblem, explainFileError, messageOf } from '../domain/errors.js';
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
import { hasForeignFile, ScheduledExports } from './scheduled-exports.js';
import { forEachTopic, selectTopics, syncTopic } from './topic-state.js';

export interface SchedulerOptions {
  /** Configuration problems, each once while it lasts, and warnings from exports. */
  onWarning?: (message: string) => void;
  /** A fault of ours, such as a full disk. The scheduler carries on, and tries again. */
  onError?: (error: Error) => void;
}

export interface Scheduler {
  /** False once it has stopped, and while it cannot read store.json, use the database or export. */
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
  private windingDown: Promise<void> | undefined;
  private inputs: unknown[] = [];
  private plan: PlannedTask[] = [];
  private warned = new Set<string>();
  /** What is going wrong, by the step at which it does. Only a success of that step clears it. */
  private readonly faults = new Map<string, string>();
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
    return !this.stopped && this.faults.size === 0;
  }

  async runNow(): Promise<void> {
    do {
      await this.tick();
      await Promise.all(this.passes);
    } while (this.catchingUp && this.healthy);
    if (!this.stopped) await this.finishChores();
  }

  stop(): Promise<void> {
    this.windingDown ??= this.windDown();
    return this.windingDown;
  }

  private async windDown(): Promise<void> {
    this.stopping.controller.abort();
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
    this.ticking = this.ticking.then(() => this.step('plan', () => this.startWhatIsDue()));
    return this.ticking;
  }

  /** Never rejects. The same fault is reported once, not once a second. */
  private async step(name: string, work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
      this.faults.delete(name);
    } catch (thrown) {
      const error = explainFileError(thrown);
      const message = messageOf(error);
      const isNews = ![...this.faults.values()].includes(message) && codeOf(error) !== 'aborted';
      if (isNews) notify(this.options.onError, error instanceof Error ? error : new Error(message));
      this.faults.set(name, message);
    }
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
      ...topics.map(hasForeignFile),
    ];
    if (!always && inputs.length === this.inputs.length && inputs.every((input, i) => input === this.inputs[i]))
      return null;

    const { done: states, problems } = await forEachTopic(context, topics, (topic) => syncTopic(context, topic));
    this.plan = states.flatMap((state) => planTopic(context, state, false));
    this.exports.observe(states, context.now());
    this.inputs = inputs;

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
    const options = { settings, force: false, signal: this.stopping.controller.signal, witnesses, onResult };
    const pass = this.step('fetch', () => runPass(this.context, tasks, options)).then(() => {
      for (const id of unfinished) this.held.set(id, this.context.now() + RETRY_MS);
      this.passes.delete(pass);
    });
    this.passes.add(pass);
  }

  private async finishChores(): Promise<void> {
    while (this.chores) await this.chores;
    await this.startChores(true);
  }

  /** Exporting and pruning run beside the ticks, one round at a time. */
  private startChores(all: boolean): Promise<void> {
    this.chores ??= this.doChores(all).finally(() => {
      this.chores = null;
    });
    return this.chores;
  }

  private async doChores(all: boolean): Promise<void> {
    const { context, options } = this;
    if (all) {
      await this.step('plan', () => this.replan(true));
      this.planAgainAt = 0;
    }
    await this.step('export', () =>
      this.exports.flush(all, async (topic, format) => {
        for (const warning of (await exportTopic(context, topic, format)).warnings)
          notify(options.onWarning, warning);
      }),
    );
    const interval = this.faults.has('prune') ? RETRY_MS : HOUR;
    if (this.stopped || this.faults.has('plan') || Math.abs(context.now() - this.prunedAt) < interval) return;
    this.prunedAt = context.now();
    await this.step('prune', () => prune(context, {}));
  }
}
