// Tells our own outage from the failures of sources.

import { DIRECT } from '../fetch/http.js';
import type { SourceState } from '../storage/rows/sources.js';
import { isFirstSight } from '../util/collections.js';
import type { Failure } from '../util/failure.js';
import { authorityOf } from '../util/web/links.js';
import type { SourceReader, Task } from './source-reader.js';

/** One or two hosts can vanish on the same day. Three at once, with nobody answering, is us. */
const HOSTS_FOR_OUTAGE = 3;
/** A proxy fails far more often than a network does. */
const HOSTS_FOR_PROXY_OUTAGE = 2;
const PROBE_TIMEOUT_MS = 10_000;

/** One address of a source that gave no feed. `url` is `null` for a file or an adapter. */
export interface FailedTry {
  url: string | null;
  failure: Failure;
}

/** Collects what one pass learns about each way out: the direct one, and each proxy. */
export class OutageCheck {
  /** By way out, the hosts that it did not reach. */
  private readonly unreached = new Map<string, Set<string>>();

  constructor(private readonly reader: SourceReader) {}

  note(state: SourceState, { url, failure }: FailedTry): void {
    // A name that never resolved may be mistyped. A proxy that reaches nobody is at fault whoever was asked for.
    const isEvidence = failure.proxy !== undefined || (failure.unreachable && state.last_success_at !== null);
    if (url === null || !isEvidence) return;
    const way = failure.proxy ?? DIRECT;
    this.unreached.set(way, (this.unreached.get(way) ?? new Set<string>()).add(authorityOf(url)));
  }

  /** Whether an outage would explain this failure, so that it cannot count until the pass is over. */
  couldExplain({ url, failure }: FailedTry): boolean {
    if (url === null || failure.ours || this.reader.http.hasWorked(failure.proxy ?? DIRECT)) return false;
    if (failure.proxy !== undefined || failure.unreachable) return true;
    return (failure.kind === 'timeout' || failure.kind === 'connection') && this.reader.http.isPublic(url);
  }

  explains({ failure }: FailedTry): boolean {
    return this.isDown(failure.proxy ?? DIRECT);
  }

  /** Where the sources that were `tried` leave it open, asks a few `healthy` ones. Their answers are not stored. */
  async probe(tried: Task[], healthy: Task[]): Promise<void> {
    const { http } = this.reader;
    const asked = new Set(tried.flatMap(({ config }) => config.urls.map(authorityOf)));
    const enough = asked.size + HOSTS_FOR_OUTAGE;
    for (const { config, state } of healthy) {
      const [url] = config.urls;
      if (!url || asked.size >= enough) continue;
      const way = http.wayTo(url, config.proxy);
      const isOpen =
        !http.hasWorked(way) &&
        (way === DIRECT ? !this.isDown(way) && http.isPublic(url) : this.unreached.has(way));
      if (!isOpen || !isFirstSight(asked, authorityOf(url))) continue;
      const result = await this.reader.read({ config: { ...config, timeoutMs: PROBE_TIMEOUT_MS }, state }, url);
      if ('failure' in result) this.note(state, { url, failure: result.failure });
    }
  }

  private isDown(way: string): boolean {
    const enough = way === DIRECT ? HOSTS_FOR_OUTAGE : HOSTS_FOR_PROXY_OUTAGE;
    return !this.reader.http.hasWorked(way) && (this.unreached.get(way)?.size ?? 0) >= enough;
  }
}
