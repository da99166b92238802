import type { IngestFormat } from '../config/settings.js';
import type { Topic } from '../config/topic.js';
import { isCurrent, labelOf, latestRefs } from '../items/event.js';
import type { ItemRef } from '../items/types.js';
import type { SourceState } from '../sources/types.js';
import { BETWEEN_EVENTS } from '../storage/rows.js';
import type { ReadTx } from '../storage/storage.js';
import { chunks, chunksBySize, groupBy } from '../util/collections.js';
import { fingerprint } from '../util/hashes.js';
import { FILE_CLOSING, fileOpening, ROW_WRITERS } from './layouts.js';

/** Rows written at a time. Each write also lets the event loop turn. */
const ROWS_AT_ONCE = 250;

/** Makes the text of latest-ingest.json from one snapshot, a piece at a time. */
export class IngestWriter {
  /** How many have been written so far. */
  events = 0;
  private readonly sourceHashes: string[] = [];

  constructor(
    private readonly tx: ReadTx,
    private readonly topic: Topic,
    private readonly format: IngestFormat,
  ) {}

  /** Of the set of (event_id, content_hash), whatever its order. `null` for the empty set. */
  get eventsHash(): string | null {
    return this.events === 0 ? null : fingerprint(this.sourceHashes.toSorted().join());
  }

  /** `sources` are the topic's active ones. */
  async *pieces(sources: SourceState[], now: number): AsyncGenerator<string | Buffer> {
    yield fileOpening(this.format, this.topic.id, sources, now);
    const current = sources.filter((state) => isCurrent(state, now));
    for (const some of chunksBySize(current, ROWS_AT_ONCE, (state) => state.item_count)) {
      const refs = await latestRefs(this.tx, some);
      this.noteHashes(refs);
      for (const page of chunks(refs, ROWS_AT_ONCE)) {
        yield Buffer.concat([Buffer.from(this.events === 0 ? '\n' : BETWEEN_EVENTS), await this.rows(page, some)]);
        this.events += page.length;
      }
    }
    yield FILE_CLOSING;
  }

  private noteHashes(refs: ItemRef[]): void {
    for (const ofSource of groupBy(refs, (ref) => ref.source_id).values()) {
      const pairs = ofSource.map((ref) => ref.event_id + ref.content_hash);
      this.sourceHashes.push(fingerprint(pairs.sort().join()));
    }
  }

  private async rows(refs: ItemRef[], sources: SourceState[]): Promise<Buffer> {
    const { tx, format } = this;
    const { language } = this.topic;
    if (format === 'events') {
      return tx.eventsJson(refs, new Map(sources.map((state) => [state.source_id, labelOf(state, language)])));
    }
    const byKey = new Map(sources.map((state) => [state.source_id, state]));
    const items = await tx.wholeItems(refs);
    const rows = items.map((item) =>
      ROW_WRITERS[format](item, byKey.get(item.source_id) as SourceState, language),
    );
    return Buffer.from(rows.map((row) => JSON.stringify(row)).join(BETWEEN_EVENTS));
  }
}
