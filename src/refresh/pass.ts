// One pass over the sources that are due: claim, read, commit.
import type { Settings } from '../config/settings.js';
import type { Context } from '../context/context.js';
import type { Progress, SkipReason, SourceResult } from '../context/options.js';
import type { HttpClient } from '../fetch/http.js';
import { retryTime } from '../health/transitions.js';
import type { Attempt } from '../items/attempt.js';
import { attempted, skipped } from '../items/results.js';
import type { SourceKey, SourceState } from '../storage/rows/sources.js';
import type { LinkedAbort } from '../util/abort.js';
import { linkedAbort } from '../util/abort.js';
import { letOthersRun } from '../util/event-loop.js';
import type { Failure } from '../util/failure.js';
import { combineFailures } from '../util/failure.js';
import { callListener } from '../util/listeners.js';
import { isAhead } from '../util/time.js';
import { authorityOf } from '../util/web/links.js';
import { Leases } from './leases.js';
import type { FailedTry } from './outage.js';
import { OutageCheck } from './outage.js';
import type { Task } from './source-reader.js';
import { SourceReader } from './source-reader.js';

export interface PassOptions {
  settings: Settings;
  force: boolean;
  signal?: AbortSignal;
  /** Sources that worked last time, to ask when the pass alone cannot tell whether we are offline. */
  healthySources?: () => Task[];
  onResult?: (result: SourceResult) => void;
  onProgress?: (progress: Progress) => void;
}

type FailedAttempt = FailedTry & Omit<Attempt, 'result'>;

/** One attempt for a source whose every address failed. */
function combine(tries: FailedAttempt[], offline: boolean): Attempt {
  const failure = combineFailures(tries.map((it) => it.failure));
  return {
    startedAt: Math.min(...tries.map((it) => it.startedAt)),
    durationMs: tries.reduce((sum, it) => sum + it.durationMs, 0),
    result: { outcome: offline || failure.ours ? 'offline' : 'failed', failure },
  };
}

class Pass {
  private readonly reader: SourceReader;
  private readonly leases: Leases;
  private readonly outage: OutageCheck;
  private readonly results = new Map<SourceKey, SourceResult>();
  private readonly rateLimitedHosts = new Set<string>();
  /** Failures that wait for the end of the pass, when we know whether the fault was ours. */
  private readonly undecided: { task: Task; tries: FailedAttempt[] }[] = [];

  constructor(
    private readonly context: Context,
    private readonly tasks: Task[],
    private readonly options: PassOptions,
    private readonly stop: LinkedAbort,
    http: HttpClient,
  ) {
    this.reader = new SourceReader(context, http, stop.controller.signal);
    this.reader.expect(tasks);
    this.leases = new Leases(context, options);
    this.outage = new OutageCheck(this.reader);
  }

  async run(): Promise<Map<SourceKey, SourceResult>> {
    try {
      await this.all(this.tasks.map((task) => this.refreshSource(task)));
      await this.commitUndecided();
      return this.results;
    } catch (error) {
      // The first error is the one to report. Leases that cannot be freed run out by themselves.
      await this.leases.release(this.tasks).catch(() => {});
      throw error;
    } finally {
      this.stop.release();
      await this.reader.http.close();
    }
  }

  /** A fault of ours, such as a full disk, stops all the work. This waits until it has stopped. */
  private async all(work: Promise<void>[]): Promise<void> {
    const { controller } = this.stop;
    await Promise.all(work.map((each) => each.catch((error: unknown) => controller.abort(error))));
    controller.signal.throwIfAborted();
  }

  /** Tries the source's addresses in order, until one gives a usable feed. */
  private async refreshSource(task: Task): Promise<void> {
    const addresses = task.config.urls.length > 0 ? task.config.urls : [null];
    const tries: FailedAttempt[] = [];
    for (const url of addresses) {
      const queue = url === null ? task.state.source_id : authorityOf(url);
      const attempt = await this.context.slots.run(queue, this.options.settings, () =>
        this.claimAndRead(task, url),
      );
      if (attempt === 'rate_limited') continue;
      if (typeof attempt === 'string') return this.skip(task, attempt);
      if (!('failure' in attempt.result)) return this.commit(task, attempt);
      tries.push({ ...attempt, url, failure: attempt.result.failure });
    }
    return tries.length === 0 ? this.skip(task, 'rate_limited') : this.fail(task, tries);
  }

  /** The lease is taken here, inside the slot, so that it does not run down in a queue. */
  private async claimAndRead(task: Task, url: string | null): Promise<Attempt | SkipReason> {
    this.stop.controller.signal.throwIfAborted();
    if (url !== null && this.rateLimitedHosts.has(authorityOf(url))) return 'rate_limited';
    const { state, refusal } = await this.leases.claim({ task, url });
    task.state = state;
    if (refusal) return refusal;

    const startedAt = this.context.now();
    const began = performance.now();
    const result = await this.reader.read(task, url);
    const durationMs = performance.now() - began;
    if (url !== null && 'failure' in result) await this.noteFailure(state, url, result.failure, startedAt);
    return { startedAt, durationMs, result };
  }

  private async noteFailure(state: SourceState, url: string, failure: Failure, startedAt: number): Promise<void> {
    this.outage.note(state, { url, failure });
    // The server counts its wait from its answer, and we count from the start of the attempt.
    if (failure.retryAfterMs) failure.retryAfterMs += Math.max(0, this.context.now() - startedAt);
    if (failure.kind !== 'rate_limited') return;
    this.rateLimitedHosts.add(authorityOf(url));
    const until = retryTime(failure, startedAt);
    if (until !== null) await this.leases.holdHost(url, until);
  }

  private async fail(task: Task, tries: FailedAttempt[]): Promise<void> {
    // The process stalled or the laptop slept. Whatever failed meanwhile says nothing about the source.
    if (!isAhead(task.state.refresh_locked_until, this.context.sharedNow())) return this.skip(task, 'lease_lost');
    if (!tries.every((it) => this.outage.couldExplain(it))) return this.commit(task, combine(tries, false));
    this.undecided.push({ task, tries });
  }

  private async commitUndecided(): Promise<void> {
    if (this.undecided.length === 0) return;
    await this.outage.probe(this.tasks, this.options.healthySources?.() ?? []);
    const isOurs = (tries: FailedTry[]): boolean => tries.every((it) => this.outage.explains(it));
    await this.all(this.undecided.map(({ task, tries }) => this.commit(task, combine(tries, isOurs(tries)))));
  }

  private async commit(task: Task, attempt: Attempt): Promise<void> {
    const committed = await this.leases.commit({ task, attempt });
    if (!committed) return this.finish(task, skipped(task.state, 'lease_lost'));
    this.context.announce(committed.log.status_before, committed.state);
    this.finish(task, attempted(committed));
  }

  private async skip(task: Task, reason: SkipReason): Promise<void> {
    await this.leases.release([task]);
    this.finish(task, skipped(task.state, reason));
  }

  private finish(task: Task, result: SourceResult): void {
    this.results.set(task.state.source_id, result);
    this.options.onResult?.(result);
    for (const listener of [this.context.options.onProgress, this.options.onProgress])
      callListener(listener, { done: this.results.size, total: this.tasks.length, result });
  }
}

/** Resolves to each task's result. Rejects, with every lease freed, on a fault of ours. */
export async function runPass(
  context: Context,
  tasks: Task[],
  options: PassOptions,
): Promise<Map<SourceKey, SourceResult>> {
  await letOthersRun();
  const stop = linkedAbort(context.stop.controller.signal, options.signal);
  return new Pass(context, tasks, options, stop, await context.newHttpClient(stop.controller.signal)).run();
}
