// One pass over the sources that are due: claim, read, commit.
import { randomUUID } from 'node:crypto';
import { commitAttempt } from '../db/attempts.js';
import { claimSource, type Lease, releaseLeases } from '../db/leases.js';
import type { Attempt } from '../domain/attempt.js';
import { combineFailures, type Failure } from '../domain/failure.js';
import { couldBeOutage, HOSTS_FOR_OUTAGE, isOutage, type NetworkEvidence } from '../domain/outage.js';
import type { Settings } from '../domain/settings.js';
import { isActive, type SourceState } from '../domain/source.js';
import { isAhead, iso } from '../domain/time.js';
import { leaseEnd, reasonToWait } from '../domain/timing.js';
import { type Context, linkedAbort, notify } from './context.js';
import type { SkipReason, SourceResult } from './options.js';
import { attempted, skipped } from './results.js';
import { SourceReader, type Task } from './source-reader.js';

export interface PassOptions {
  settings: Settings;
  force: boolean;
  signal?: AbortSignal;
  /** Sources that worked last time, to ask when the pass alone cannot tell whether we are offline. */
  witnesses?: () => Task[];
  onResult?: (result: SourceResult) => void;
}

const hostOf = (url: string): string => new URL(url).host;
const WITNESS_TIMEOUT_MS = 10_000;

class Pass {
  private readonly owner = `${process.pid}:${randomUUID()}`;
  private readonly stop: ReturnType<typeof linkedAbort>;
  private readonly reader: SourceReader;
  private readonly results = new Map<string, SourceResult>();
  private readonly rateLimitedHosts = new Set<string>();
  private readonly unreachableHosts = new Set<string>();
  /** Failures that wait for the end of the pass, when we know whether the fault was ours. */
  private readonly suspects: { task: Task; attempt: Attempt; failure: Failure }[] = [];

  constructor(
    private readonly context: Context,
    private readonly tasks: Task[],
    private readonly options: PassOptions,
  ) {
    this.stop = linkedAbort(context.stop.controller.signal, options.signal);
    this.reader = new SourceReader(context, options.settings, this.stop.controller.signal);
    this.reader.expect(tasks);
  }

  async run(): Promise<Map<string, SourceResult>> {
    try {
      await this.all(this.tasks.map((task) => this.refresh(task)));
      await this.judgeSuspects();
      return this.results;
    } catch (error) {
      // The first error is the one to report. Leases that cannot be freed run out by themselves.
      await releaseLeases(this.context.db, this.owner).catch(() => {});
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

  private get evidence(): NetworkEvidence {
    return { unreachableHosts: this.unreachableHosts, publicHostAnswered: this.reader.http.publicHostAnswered };
  }

  /** Tries the source's addresses in order, until one gives a usable feed. */
  private async refresh(task: Task): Promise<void> {
    const { config } = task;
    const failed: { attempt: Attempt; failure: Failure; url: string | null }[] = [];
    for (const url of config.urls.length > 0 ? config.urls : [null]) {
      const queue = url === null ? task.state.source_id : hostOf(url);
      const attempt = await this.context.slots.run(queue, this.options.settings, () => this.tryOnce(task, url));
      if (attempt === 'rate_limited') continue;
      if (typeof attempt === 'string') return this.skip(task, attempt);
      if (!('failure' in attempt.result)) return this.commit(task, attempt);
      failed.push({ attempt, failure: attempt.result.failure, url });
    }
    const [first] = failed;
    if (!first) return this.skip(task, 'rate_limited');
    // The process stalled or the laptop slept. Whatever failed meanwhile says nothing about the source.
    if (!isAhead(task.state.refresh_locked_until, this.context.now())) return this.skip(task, 'lease_lost');

    const failure = combineFailures(failed.map((it) => it.failure));
    const durationMs = failed.reduce((sum, it) => sum + it.attempt.durationMs, 0);
    const attempt: Attempt = {
      ...first.attempt,
      durationMs,
      result: { outcome: failure.ours ? 'offline' : 'failed', failure },
    };
    const suspicious = failed.every(
      (it) => it.url !== null && couldBeOutage(it.failure, this.reader.http.isPublic(it.url)),
    );
    if (!suspicious || failure.ours || this.evidence.publicHostAnswered) return this.commit(task, attempt);
    this.suspects.push({ task, attempt, failure });
  }

  /** The lease is taken here, inside the slot, so that it does not run down in a queue. */
  private async tryOnce(task: Task, url: string | null): Promise<Attempt | SkipReason> {
    this.stop.controller.signal.throwIfAborted();
    if (url !== null && this.rateLimitedHosts.has(hostOf(url))) return 'rate_limited';
    const claim = await claimSource(this.context.db, task.state.source_id, (state) => this.decide(task, state));
    if (!claim) return 'changed';
    task.state = claim.state;
    if (claim.refusal) return claim.refusal;

    const [startedAt, began] = [this.context.now(), performance.now()];
    const result = await this.reader.read(task, url);
    if (url !== null && 'failure' in result) {
      const { failure } = result;
      this.noteFailure(task, url, failure);
      // The server counts its wait from its answer, and we count from the start of the attempt.
      if (failure.retryAfterMs) failure.retryAfterMs += Math.max(0, this.context.now() - startedAt);
    }
    return { startedAt, durationMs: performance.now() - began, result };
  }

  private decide({ config, state: seen }: Task, state: SourceState): Lease | SkipReason {
    const now = this.context.now();
    const lease = { refresh_owner: this.owner, refresh_locked_until: iso(leaseEnd(now, config.timeoutMs)) };
    if (seen.refresh_owner === this.owner) return state.refresh_owner === this.owner ? lease : 'lease_lost';
    if (!isActive(state) || state.reach_hash !== seen.reach_hash || state.read_hash !== seen.read_hash)
      return 'changed';
    return reasonToWait(state, now, { force: this.options.force, timeoutMs: config.timeoutMs }) ?? lease;
  }

  private noteFailure({ state }: Task, url: string, failure: Failure): void {
    if (failure.kind === 'rate_limited') this.rateLimitedHosts.add(hostOf(url));
    if (failure.unreachable && state.last_success_at !== null) this.unreachableHosts.add(hostOf(url));
  }

  private async judgeSuspects(): Promise<void> {
    if (this.suspects.length === 0) return;
    await this.askWitnesses();
    const outcome = isOutage(this.evidence) ? 'offline' : 'failed';
    await this.all(
      this.suspects.map(({ task, attempt, failure }) =>
        this.commit(task, { ...attempt, result: { outcome, failure } }),
      ),
    );
  }

  /** What a witness answers is not stored: it was not due. */
  private async askWitnesses(): Promise<void> {
    const asked = new Set(this.tasks.flatMap(({ config }) => config.urls.map(hostOf)));
    const enough = asked.size + HOSTS_FOR_OUTAGE;
    for (const { config, state } of this.options.witnesses?.() ?? []) {
      const [url] = config.urls;
      if (this.evidence.publicHostAnswered || isOutage(this.evidence) || asked.size >= enough) return;
      if (!url || !this.reader.http.isPublic(url) || asked.size === asked.add(hostOf(url)).size) continue;
      const witness = { config: { ...config, timeoutMs: WITNESS_TIMEOUT_MS }, state };
      const result = await this.reader.read(witness, url);
      if ('failure' in result) this.noteFailure(witness, url, result.failure);
    }
  }

  private async commit(task: Task, attempt: Attempt): Promise<void> {
    const committed = await commitAttempt(
      this.context.db,
      task.state.source_id,
      this.owner,
      attempt,
      this.options.settings,
    );
    if (!committed) return this.finish(task, skipped(task.state, 'lease_lost'));
    this.context.announce({ status: committed.log.status_before }, committed.state);
    this.finish(task, attempted(committed));
  }

  private async skip(task: Task, reason: SkipReason): Promise<void> {
    if (task.state.refresh_owner === this.owner)
      await releaseLeases(this.context.db, this.owner, task.state.source_id);
    this.finish(task, skipped(task.state, reason));
  }

  private finish(task: Task, result: SourceResult): void {
    this.results.set(task.state.source_id, result);
    this.options.onResult?.(result);
    notify(this.context.options.onProgress, { done: this.results.size, total: this.tasks.length, result });
  }
}

/** Resolves to each task's result, by its `source_id`. Rejects, with every lease freed, on a fault of ours. */
export const runPass = (
  context: Context,
  tasks: Task[],
  options: PassOptions,
): Promise<Map<string, SourceResult>> => new Pass(context, tasks, options).run();
