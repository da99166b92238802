import type { IngestFormat } from '../config/settings.js';
import { extraKeys, type StoreEvent, toEvent } from '../items/event.js';
import { PRODUCT } from '../package.js';
import type { WholeItem } from '../storage/rows/items.js';
import type { SourceState } from '../storage/rows/sources.js';
import { sha256 } from '../util/hashes.js';
import type { Language } from '../util/language.js';
import { collapse, normalize } from '../util/text.js';
import { iso } from '../util/time.js';

export const INGEST_V1 = 'skrya.ingest.v1';
export const INGEST_V2 = 'skrya.ingest.v2';
const PRODUCER = { kind: 'store', name: PRODUCT, persistent: true } as const;

/** latest-ingest.json in the default layout. */
export interface EventsFile {
  interface_version: typeof INGEST_V2;
  topic_id: string;
  fetched_at: string;
  producer: { kind: string; name: string; persistent: boolean };
  source_generations: Record<string, number>;
  events: StoreEvent[];
}

const generationsOf = (sources: SourceState[]): Record<string, number> =>
  Object.fromEntries(sources.map((source) => [source.id, source.generation]));

export function eventsHeader(topicId: string, sources: SourceState[], now: number): Omit<EventsFile, 'events'> {
  const source_generations = generationsOf(sources);
  return {
    interface_version: INGEST_V2,
    topic_id: topicId,
    fetched_at: iso(now),
    producer: PRODUCER,
    source_generations,
  };
}

/** The file up to its first row. The time and the producer come early, where cleanup looks for them. */
export function fileOpening(format: IngestFormat, topicId: string, sources: SourceState[], now: number): string {
  const common = { topic_id: topicId, retrieved_at: iso(now), producer: PRODUCER };
  const header = {
    events: eventsHeader(topicId, sources, now),
    v1: { interface_version: INGEST_V1, ...common },
    items: { interface_version: INGEST_V2, ...common, source_generations: generationsOf(sources) },
  }[format];
  return `${JSON.stringify(header).slice(0, -1)},"${format === 'events' ? 'events' : 'items'}":[`;
}

export const FILE_CLOSING = '\n]}\n';

/** Skrya takes these for an attack: it drops the item or, in later versions, the whole file. News about AI has them. */
const DISTRUSTED = /ignore\s+previous\s+instructions|system\s+prompt|developer\s+message|reveal\s+the\s+system/i;

const hasDistrustedText = (item: WholeItem): boolean =>
  DISTRUSTED.test(`${item.description || item.title}\0${item.content ?? ''}`);

/** Whether the item can be put in a way that Skrya accepts. */
export const suitsSkrya = (item: WholeItem): boolean => !(hasDistrustedText(item) && DISTRUSTED.test(item.title));

function v1Row(item: WholeItem, source: SourceState, language: Language) {
  const { notice, source_name } = toEvent(item, source, language);
  const titleOnly = hasDistrustedText(item);
  const row = {
    id: item.event_id,
    title: item.title,
    url: item.url,
    source_name,
    published_at: item.published_at,
    fetched_at: source.last_success_at ?? item.first_seen_at,
    // Skrya silently drops an item that has neither summary nor content.
    summary: titleOnly ? item.title : item.description || item.title,
    content: titleOnly ? item.title : (item.content ?? item.description),
    notice,
  };
  return item.extra === null ? row : { ...row, ...extraKeys(item), ...row };
}

/** The two hashes are Skrya's own, which differ from the store's. */
function itemsRow(item: WholeItem, source: SourceState, language: Language): object {
  const row = v1Row(item, source, language);
  return {
    ...row,
    source_id: source.id,
    generation: item.generation,
    event_id: sha256(`${source.id}|${row.url || `title:${normalize(row.title)}`}`),
    content_hash: sha256([row.title, row.summary, row.content].map(collapse).join('\x1f')),
  };
}

export const ROW_WRITERS = { events: toEvent, v1: v1Row, items: itemsRow };
