import { type Language, NOTICE } from './advice.js';
import { isActive, type SourceState } from './source.js';
import { freshnessOf } from './timing.js';

/** The generation of imported history. No source is ever at it, so such items are never current. */
export const IMPORTED_GENERATION = -1;

/** A stored item, without its full text. */
export interface Item {
  item_id: string;
  generation: number;
  event_id: string;
  content_hash: string;
  title: string;
  url: string;
  description: string;
  published_at: string | null;
  first_seen_at: string;
  source_name: string | null;
  extra: string | null;
}

/** An item as consumers get it. Pushed items also carry the unknown keys that they came with. */
export interface Event {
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

export const extraKeys = (item: Item): Record<string, unknown> =>
  item.extra === null ? {} : JSON.parse(item.extra);

/** The keys that all events of one source share. */
export const sourceKeys = (source: SourceState, language: Language): Pick<Event, 'source_id' | 'notice'> =>
  source.status === 'ok' ? { source_id: source.id } : { source_id: source.id, notice: NOTICE[language] };

export function toEvent(item: Item, source: SourceState, language: Language): Event {
  const event: Event = {
    event_id: item.event_id,
    ...sourceKeys(source, language),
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
