// Tells our own outage from the failures of sources.

import type { SourceState } from '../sources/types.js';
import { isFirstSight } from '../util/collections.js';
import type { Failure } from '../util/failure.js';
import { authorityOf } from '../util/web/links.js';
import type { SourceReader, Task } from './source-reader.js';

/** One or two hosts can vanish on the same day. Three at once, with nobody answering, is us. */
const HOSTS_FOR_OUTAGE = 3;
const PROBE_TIMEOUT_MS = 10_000;

/** One address of a source that gave no feed. `url` is `null` for a file or an adapter. */
export interface FailedTry {
  url: string | null;
  failure: Failure;
}

/** Collects what one pass learns about the network. */
export class OutageCheck {
  /** Hosts that have worked before and now failed at DNS or routing. */
  private readonly unreachableHosts = new Set<string>();

  constructor(private readonly reader: SourceReader) {}

  note(state: SourceState, { url, failure }: FailedTry): void {
    if (url !== null && failure.unreachable && state.last_success_at !== null)
      this.unreachableHosts.add(authorityOf(url));
  }

  /** Whether an outage would explain this failure, so that it cannot count until the pass is over. */
  couldExplain({ url, failure }: FailedTry): boolean {
    if (url === null || this.reader.http.publicHostAnswered) return false;
    const neverAnswered = failure.kind === 'timeout' || failure.kind === 'connection';
    return failure.unreachable === true || (neverAnswered && this.reader.http.isPublic(url));
  }

  /** If the sources that were `tried` leave it open, a few `healthy` ones are asked. Their answers are not stored. */
  async isOutage(tried: Task[], healthy: Task[]): Promise<boolean> {
    const asked = new Set(tried.flatMap(({ config }) => config.urls.map(authorityOf)));
    const enough = asked.size + HOSTS_FOR_OUTAGE;
    for (const { config, state } of healthy) {
      if (this.reader.http.publicHostAnswered || this.manyAreUnreachable || asked.size >= enough) break;
      const [url] = config.urls;
      if (!url || !this.reader.http.isPublic(url) || !isFirstSight(asked, authorityOf(url))) continue;
      const result = await this.reader.read({ config: { ...config, timeoutMs: PROBE_TIMEOUT_MS }, state }, url);
      if ('failure' in result) this.note(state, { url, failure: result.failure });
    }
    return this.manyAreUnreachable && !this.reader.http.publicHostAnswered;
  }

  private get manyAreUnreachable(): boolean {
    return this.unreachableHosts.size >= HOSTS_FOR_OUTAGE;
  }
}
