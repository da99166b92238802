// Every write of a pass. A source is claimed before it is fetched, and only the holder of its lease may commit.

import { randomUUID } from 'node:crypto';
import type { Settings } from '../config/settings.js';
import type { Context } from '../context/context.js';
import type { SkipReason } from '../context/options.js';
import type { Attempt } from '../items/attempt.js';
import type { Committed } from '../items/commit.js';
import { commitAttempts, entriesGiven } from '../items/commit.js';
import { isActive, NO_LEASE } from '../sources/state.js';
import { hostHash, isHostHeld, leaseEnd, reasonToWait, withSecretTried } from '../sources/timing.js';
import type { SourceKey, SourceState } from '../storage/rows/sources.js';
import type { ReadTx, WriteTx } from '../storage/storage.js';
import { iso } from '../util/time.js';
import { batched } from './batch.js';
import type { Task } from './source-reader.js';

/** A commit costs more than the work in it, so sources share one. This many items hold the lock only briefly. */
const ITEMS_IN_A_BATCH = 400;
/** Indexing about this many characters of full text takes as long as storing an item. */
const TEXT_PER_ITEM = 2000;
/** Their requests all go out in the turn that ends the batch. */
const CLAIMS_IN_A_BATCH = 32;
/** A lease runs out by itself, so freeing one is not worth a long wait. */
const RELEASE_PATIENCE_MS = 2000;

export interface Claim {
  /** The source as it was under the lock. */
  state: SourceState;
  /** Why the lease was not taken, if it was not. */
  refusal: SkipReason | null;
}

/** A source, and the address that is about to be asked. */
interface Wanted {
  task: Task;
  url: string | null;
}

interface Finished {
  task: Task;
  attempt: Attempt;
}

/** In items. An unchanged feed only has its items restamped, which is a fraction of the work. */
const sizeOf = ({ attempt }: Finished): number =>
  entriesGiven(attempt)?.reduce((size, { content }) => size + 1 + (content?.length ?? 0) / TEXT_PER_ITEM, 0) ?? 10;

const keyOf = ({ task }: { task: Task }): SourceKey => task.state.source_id;

export class Leases {
  private readonly owner = `${process.pid}:${randomUUID()}`;
  /** Whether another process has been seen at the same sources. */
  private isContested = false;

  /** Takes the source's lease, or renews it for the next of its addresses. */
  readonly claim = batched((all: Wanted[]) => this.claimAll(all), CLAIMS_IN_A_BATCH);
  /** Resolves to `null`, having written nothing, if the lease has been lost. */
  readonly commit = batched((all: Finished[]) => this.commitAll(all), ITEMS_IN_A_BATCH, sizeOf);

  constructor(
    private readonly context: Context,
    private readonly options: { settings: Settings; force: boolean },
  ) {}

  holds(state: SourceState | undefined): state is SourceState {
    return state?.refresh_owner === this.owner;
  }

  /** Frees those of the tasks' leases that are still ours. */
  async release(tasks: Task[]): Promise<void> {
    const sources = tasks.filter(({ state }) => this.holds(state)).map(({ state }) => state.source_id);
    if (sources.length === 0) return;
    const free = async (tx: WriteTx): Promise<void> => {
      const held = [...(await tx.sources(sources)).values()].filter((state) => this.holds(state));
      await tx.setLeases(held.map(({ source_id }) => ({ source_id, ...NO_LEASE })));
    };
    await this.context.storage.write({ sources }, free, { patienceMs: RELEASE_PATIENCE_MS });
  }

  /** Keeps every process away from the host of `url`, in this run and later ones. */
  async holdHost(url: string, until: number): Promise<void> {
    await this.context.storage.write({ sources: [] }, (tx) => tx.holdHosts([hostHash(url)], iso(until)));
  }

  private async claimAll(wanted: Wanted[]): Promise<Claim[]> {
    const { storage } = this.context;
    // A source that another has taken is passed over without its lock, which that one holds for all of its commit.
    const foreseen = this.isContested ? await storage.read((tx) => this.decideAll(tx, wanted)) : [];
    const claims = new Map(foreseen.map((claim, i) => [wanted[i], claim]));
    const open = wanted.filter((each) => !claims.get(each)?.refusal);
    if (open.length === 0) return foreseen;
    await storage.write({ sources: open.map(keyOf) }, async (tx) => {
      const decided = await this.decideAll(tx, open);
      await tx.setLeases(decided.filter(({ refusal }) => refusal === null).map(({ state }) => state));
      for (const [i, claim] of decided.entries()) claims.set(open[i], claim);
      this.isContested ||= decided.some(({ refusal }) => refusal === 'leased');
    });
    return wanted.map((each) => claims.get(each) as Claim);
  }

  private async decideAll(tx: ReadTx, wanted: Wanted[]): Promise<Claim[]> {
    const hosts = wanted.map(({ url }) => (url === null ? '' : hostHash(url)));
    const states = await tx.sources(wanted.map(keyOf));
    const holds = await tx.hostHolds(hosts);
    return wanted.map((each, i) =>
      this.decide(each.task, states.get(keyOf(each)), holds.get(hosts[i] ?? '') ?? null),
    );
  }

  private decide(task: Task, state: SourceState | undefined, heldUntil: string | null): Claim {
    if (!state) return { state: task.state, refusal: 'changed' };
    const now = this.context.now();
    const refusal = this.reasonToRefuse(task, state, now);
    if (refusal) return { state, refusal };
    if (isHostHeld(heldUntil, now))
      return { state: { ...state, next_fetch_at: heldUntil }, refusal: 'rate_limited' };
    const refresh_locked_until = iso(leaseEnd(this.context.sharedNow(), task.config.timeoutMs));
    return { state: { ...state, refresh_owner: this.owner, refresh_locked_until }, refusal: null };
  }

  private reasonToRefuse({ config, state: planned }: Task, state: SourceState, now: number): SkipReason | null {
    if (planned.refresh_owner === this.owner) return state.refresh_owner === this.owner ? null : 'lease_lost';
    const isEdited = state.reach_hash !== planned.reach_hash || state.read_hash !== planned.read_hash;
    if (isEdited || !isActive(state)) return 'changed';
    return reasonToWait(state, now, {
      force: this.options.force,
      leaseNow: this.context.sharedNow(),
      timeoutMs: config.timeoutMs,
      secretHash: config.secretHash,
    });
  }

  private commitAll(finished: Finished[]): Promise<(Committed | null)[]> {
    const sources = finished.map(keyOf);
    return this.context.storage.write({ sources }, async (tx) => {
      const states = await tx.sources(sources);
      const ours = finished.flatMap(({ task, attempt }) => {
        const before = states.get(task.state.source_id);
        return this.holds(before) ? { before: withSecretTried(before, task.config.secretHash), attempt } : [];
      });
      const committed = await commitAttempts(tx, ours, this.options.settings);
      const byKey = new Map(committed.map((each) => [each.state.source_id, each]));
      return sources.map((key) => byKey.get(key) ?? null);
    });
  }
}
