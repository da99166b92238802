import type { Context } from '../context/context.js';
import type { SourceResult } from '../context/options.js';
import type { PassOptions } from '../refresh/pass.js';
import { runPass } from '../refresh/pass.js';
import type { PlannedTask } from '../refresh/plan.js';
import { healthyAmong } from '../refresh/plan.js';
import { sourceKey } from '../sources/state.js';
import { dueAt } from '../sources/timing.js';
import type { SourceKey, SourceState } from '../storage/rows/sources.js';
import { isAhead, MINUTE } from '../util/time.js';
import type { CurrentPlan } from './current-plan.js';
import type { Faults } from './faults.js';

/** An attempt that left its source due, such as one while offline, is not repeated sooner than this. */
const RETRY_MS = MINUTE;
/** Ticks this far apart mean that the machine slept. */
const SLEEP_GAP_MS = MINUTE;
/** After a sleep everything is overdue. This many start each tick until we have caught up. */
const CATCH_UP_PER_TICK = 16;

/** `ttl_seconds: 0` means "on every run", and the service has no runs. There it means once a minute. */
const notBefore = ({ ttl_seconds, fetched_at }: SourceState, now: number): number =>
  ttl_seconds === 0 && fetched_at !== null && !isAhead(fetched_at, now) ? Date.parse(fetched_at) + MINUTE : 0;

/** Starts a pass whenever sources fall due. Passes run side by side, so a hung source keeps no later one waiting. */
export class Fetching {
  catchingUp = false;
  private readonly passes = new Set<Promise<void>>();
  /** Until when a source is left alone. Infinity while it is being fetched. */
  private readonly held = new Map<SourceKey, number>();
  private lastTickAt: number;
  private planAgainAt = 0;

  constructor(
    private readonly context: Context,
    private readonly plan: CurrentPlan,
    private readonly faults: Faults,
    private readonly signal: AbortSignal,
  ) {
    this.lastTickAt = context.now();
  }

  get isIdle(): boolean {
    return this.passes.size === 0;
  }

  async finished(): Promise<void> {
    await Promise.all(this.passes);
  }

  planAgain(): void {
    this.planAgainAt = 0;
  }

  async startWhatIsDue(): Promise<void> {
    if (this.signal.aborted) return;
    const now = this.context.now();
    const slept = Math.abs(now - this.lastTickAt) > SLEEP_GAP_MS;
    const behind = slept || this.catchingUp;
    this.lastTickAt = now;
    const planned = await this.plan.update(behind || now >= this.planAgainAt);
    if (!planned || this.signal.aborted) return;

    for (const [key, until] of this.held) if (until <= now || (slept && until !== Infinity)) this.held.delete(key);
    const due = this.plan.tasks.filter(
      ({ skip, state }) => skip === null && notBefore(state, now) <= now && !this.held.has(state.source_id),
    );
    this.catchingUp = behind && due.length > CATCH_UP_PER_TICK;
    if (due.length > 0) this.startPass(this.catchingUp ? due.slice(0, CATCH_UP_PER_TICK) : due);
    this.planAgainAt = this.nextDueTime(now);
  }

  /** At most a minute away, for what no due time announces: a source that expires, say. */
  private nextDueTime(now: number): number {
    const times = [
      ...this.plan.tasks.map(({ state }) => Math.max(dueAt(state), notBefore(state, now))),
      ...this.plan.tasks.flatMap(({ state }) =>
        state.refresh_locked_until ? Date.parse(state.refresh_locked_until) : [],
      ),
      ...this.held.values(),
    ];
    return times.filter((time) => time > now).reduce((a, b) => Math.min(a, b), now + MINUTE);
  }

  private startPass(tasks: PlannedTask[]): void {
    const unfinished = new Set(tasks.map(({ state }) => state.source_id));
    const onResult = ({ topic_id, source_id, outcome, reason }: SourceResult): void => {
      const key = sourceKey(topic_id, source_id);
      unfinished.delete(key);
      this.planAgain();
      if (outcome === 'offline' || reason === 'rate_limited') this.held.set(key, this.context.now() + RETRY_MS);
      else this.held.delete(key);
    };
    const options: PassOptions = {
      settings: this.context.configuration().settings,
      force: false,
      signal: this.signal,
      // Sources fall due at different times, so one pass seldom has the three hosts that prove an outage.
      healthySources: () => healthyAmong(this.plan.tasks),
      onResult,
    };
    for (const key of unfinished) this.held.set(key, Infinity);
    const pass = this.faults
      .guard('fetch', () => runPass(this.context, tasks, options))
      .then(() => {
        // While the database is away, nothing is planned anyway.
        const until = this.context.now() + (this.context.storage.usable ? RETRY_MS : 0);
        for (const key of unfinished) this.held.set(key, until);
        this.passes.delete(pass);
      });
    this.passes.add(pass);
  }
}
