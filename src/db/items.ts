// Reads items. Everything here runs inside a transaction of the caller's.
import { and, eq, sql } from 'drizzle-orm';
import { uniqueBy } from '../domain/collections.js';
import type { Item } from '../domain/event.js';
import type { SourceState } from '../domain/source.js';
import { type Connection, prepared } from './database.js';
import { param } from './placeholders.js';
import { sourceItem as item } from './schema.js';

export const ITEM_COLUMNS = {
  item_id: item.item_id,
  generation: item.generation,
  event_id: item.event_id,
  content_hash: item.content_hash,
  title: item.title,
  url: item.url,
  description: item.description,
  published_at: item.published_at,
  first_seen_at: item.first_seen_at,
  source_name: item.source_name,
  extra: item.extra,
};

export type FullItem = Item & { content: string | null };

const latest = prepared((orm) =>
  orm
    .select({
      ...ITEM_COLUMNS,
      rank: item.rank,
      content: sql<string | null>`iif(${param('withText')}, ${item.content}, NULL)`,
    })
    .from(item)
    .where(and(eq(item.source_id, param('sourceId')), eq(item.generation, param('generation'))))
    .prepare(),
);

/** A source's latest generation in feed order, each `event_id` once. `content` is null unless asked for. */
export function latestItems(on: Connection, source: SourceState, withText = false): FullItem[] {
  const rows = latest(on).all({
    sourceId: source.source_id,
    generation: source.generation,
    withText: Number(withText),
  });
  // Sorted here, because SQLite's sorter would copy every text.
  return uniqueBy(
    rows.sort((a, b) => a.rank - b.rank),
    (row) => row.event_id,
  );
}
