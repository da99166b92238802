import type { IngestFormat } from '../config/settings.js';
import { isCurrent, labelOf, latestRefs } from '../items/event.js';
import { isActive } from '../sources/state.js';
import type { TopicState } from '../sources/sync.js';
import { BETWEEN_EVENTS } from '../storage/common.js';
import type { ItemRef, WholeItem } from '../storage/rows/items.js';
import type { SourceKey, SourceState } from '../storage/rows/sources.js';
import type { ReadTx } from '../storage/storage.js';
import { chunks, chunksBySize, groupBy, uniqueBy } from '../util/collections.js';
import { fingerprint } from '../util/hashes.js';
import { FILE_CLOSING, fileOpening, ROW_WRITERS, suitsSkrya } from './layouts.js';

/** Rows written at a time. Each write also lets the event loop turn. */
const ROWS_AT_ONCE = 250;

/** Makes the text of latest-ingest.json from one snapshot, a piece at a time. */
export class IngestWriter {
  /** How many have been written so far. */
  events = 0;
  private readonly sourceHashes: string[] = [];

  constructor(
    private readonly tx: ReadTx,
    private readonly state: TopicState,
    private readonly format: IngestFormat,
    private readonly now: number,
  ) {}

  /** Of the set of (event_id, content_hash), whatever its order. `null` for the empty set. */
  get eventsHash(): string | null {
    return this.sourceHashes.length === 0 ? null : fingerprint(this.sourceHashes.toSorted().join());
  }

  async *pieces(): AsyncGenerator<string | Buffer> {
    const { topic, settings } = this.state;
    const sources = this.state.sources.filter(isActive);
    const byKey = new Map(sources.map((state) => [state.source_id, state]));
    yield fileOpening(this.format, topic.id, sources, this.now);
    const batches =
      settings.ingest_limit === undefined
        ? this.currentRefs(sources)
        : [await this.bestRefs(settings.ingest_limit)];
    for await (const refs of batches) {
      this.noteHashes(refs);
      for (const page of chunks(refs, ROWS_AT_ONCE)) {
        const { json, count } = await this.rows(page, byKey);
        if (count > 0) yield Buffer.concat([Buffer.from(this.events === 0 ? '\n' : BETWEEN_EVENTS), json]);
        this.events += count;
      }
    }
    yield FILE_CLOSING;
  }

  private async *currentRefs(sources: SourceState[]): AsyncGenerator<ItemRef[]> {
    const current = sources.filter((state) => isCurrent(state, this.now));
    for (const some of chunksBySize(current, ROWS_AT_ONCE, (state) => state.item_count))
      yield await latestRefs(this.tx, some);
  }

  /** An item that Skrya would drop is never shown, so it would hold its place for ever. */
  private async bestRefs(limit: number): Promise<ItemRef[]> {
    const { unshownStories } = await import('../digests/rank.js');
    const isKept = (item: WholeItem): boolean => this.format === 'events' || (item.url !== '' && suitsSkrya(item));
    const best: ItemRef[] = [];
    for (const some of chunks(
      (await unshownStories(this.tx, this.state, this.now)).map(({ lead }) => lead),
      limit,
    )) {
      best.push(...(await this.tx.wholeItems(some)).filter(isKept));
      if (best.length >= limit) break;
    }
    return best.slice(0, limit);
  }

  private noteHashes(refs: ItemRef[]): void {
    for (const ofSource of groupBy(refs, (ref) => ref.source_id).values()) {
      const pairs = ofSource.map((ref) => ref.event_id + ref.content_hash);
      this.sourceHashes.push(fingerprint(pairs.sort().join()));
    }
  }

  private async rows(
    refs: ItemRef[],
    sources: Map<SourceKey, SourceState>,
  ): Promise<{ json: Buffer; count: number }> {
    const { tx, format } = this;
    const { language } = this.state.topic;
    const sourceOf = (ref: ItemRef): SourceState => sources.get(ref.source_id) as SourceState;
    if (format === 'events') {
      const labels = new Map(
        uniqueBy(refs, (ref) => ref.source_id).map((ref) => [ref.source_id, labelOf(sourceOf(ref), language)]),
      );
      return { json: await tx.eventsJson(refs, labels), count: refs.length };
    }
    const items = (await tx.wholeItems(refs)).filter(suitsSkrya);
    const rows = items.map((item) => JSON.stringify(ROW_WRITERS[format](item, sourceOf(item), language)));
    return { json: Buffer.from(rows.join(BETWEEN_EVENTS)), count: rows.length };
  }
}
