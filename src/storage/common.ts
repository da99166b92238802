import type { SourceKey } from './rows/sources.js';
import type { SourceLabel } from './storage.js';

/** The exported Drizzle tables type `source_id` as plain text, so that users can compare it with any string. */
export type Keyed<Row> = Row & { source_id: SourceKey };

export const keyed = <Row extends { source_id: string }>(rows: Row[]): Keyed<Row>[] => rows as Keyed<Row>[];

/** The generation of imported history. No source is ever at it, so such items are never current. */
export const IMPORTED_GENERATION = -1;

/** What can change about an item without its text changing. */
export const ITEM_LABELS = [
  'guid',
  'url',
  'event_id',
  'published_at',
  'guid_shared',
  'link_shared',
  'source_name',
  'extra',
  'author',
  'categories',
  'enclosures',
  'comments_url',
  'image_url',
] as const;
export const ITEM_TEXTS = ['title', 'description', 'content', 'content_hash', 'text_hash'] as const;
export const ITEM_PLACE = ['generation', 'rank', 'last_seen_at'] as const;

/** Between two exported events. */
export const BETWEEN_EVENTS = ',\n';

/** Scoring costs time for each match, and a word that is in most items ranks nothing anyway. */
export const MOST_SCORED = 5000;

/** An item's place in the index is its `change_seq`, which unlike a rowid survives VACUUM. */
export interface Indexed {
  change_seq: number;
  title: string;
  description: string;
  content: string | null;
  article: string | null;
}

/** A word in the title counts as this many in the text. */
export const TITLE_WEIGHT = 5;

/** The keys of an exported event that are columns of its item, in order. `source_name` follows them. */
export const EVENT_COLUMNS = [
  'event_id',
  'title',
  'description',
  'url',
  'content_hash',
  'published_at',
  'item_id',
  'generation',
  'first_seen_at',
] as const;

/** How each of a source's exported events begins: its own keys, and no closing brace. */
export const eventOpening = ({ source_name, ...shared }: SourceLabel): string =>
  `${JSON.stringify(shared).slice(0, -1)},`;
