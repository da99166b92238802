import { NOTICE } from '../health/advice.js';
import { isActive } from '../sources/state.js';
import { freshnessOf } from '../sources/timing.js';
import type { EVENT_COLUMNS } from '../storage/common.js';
import type { Item, ItemRef } from '../storage/rows/items.js';
import type { SourceState } from '../storage/rows/sources.js';
import type { ReadTx, SourceLabel } from '../storage/storage.js';
import { uniqueBy } from '../util/collections.js';
import type { Language } from '../util/language.js';

/** An item as consumers get it. Pushed items also carry the unknown keys that they came with. */
export interface StoreEvent {
  /** Changes with the headline or the link. */
  event_id: string;
  source_id: string;
  title: string;
  description: string;
  /** An absolute http(s) link, or `''`. */
  url: string;
  content_hash: string;
  published_at: string | null;
  /** Never changes. Unique within the source. */
  item_id: string;
  generation: number;
  first_seen_at: string;
  source_name: string;
  /** Present when the source is `degraded` or `error`. */
  notice?: string;
  [key: string]: unknown;
}

/** Whether the source's latest generation is among the topic's current events. */
export const isCurrent = (state: SourceState, now: number): boolean =>
  isActive(state) && freshnessOf(state, now) !== 'expired';

export const extraKeys = (item: Pick<Item, 'extra'>): Record<string, unknown> =>
  item.extra === null ? {} : JSON.parse(item.extra);

export function labelOf(source: SourceState, language: Language): SourceLabel {
  const label = { source_id: source.id, source_name: source.name };
  return source.status === 'ok' ? label : { ...label, notice: NOTICE[language] };
}

/** Items as events. `sources` has the source of each. */
export function toEvents(items: Item[], sources: SourceState[], language: Language): StoreEvent[] {
  const byKey = new Map(sources.map((source) => [source.source_id, source]));
  return items.map((item) => toEvent(item, byKey.get(item.source_id) as SourceState, language));
}

/** The sources' latest generations, in order, with each `event_id` once. */
export async function latestRefs(tx: ReadTx, sources: SourceState[]): Promise<ItemRef[]> {
  return uniqueBy(await tx.latestItems(sources), (ref) => ref.event_id);
}

export function toEvent(
  item: Pick<Item, (typeof EVENT_COLUMNS)[number] | 'source_name' | 'extra'>,
  source: SourceState,
  language: Language,
): StoreEvent {
  const event: StoreEvent = {
    event_id: item.event_id,
    ...labelOf(source, language),
    title: item.title,
    description: item.description,
    url: item.url,
    content_hash: item.content_hash,
    published_at: item.published_at,
    item_id: item.item_id,
    generation: item.generation,
    first_seen_at: item.first_seen_at,
    source_name: item.source_name ?? source.name,
  };
  return item.extra === null ? event : { ...event, ...extraKeys(item), ...event };
}
