// Reads items. Everything here runs inside a transaction of the caller's.
import { and, eq, sql } from 'drizzle-orm';
import { uniqueBy } from '../domain/collections.js';
import type { Item } from '../domain/event.js';
import type { SourceState } from '../domain/source.js';
import type { Connection } from './database.js';
import { sourceItem as item } from './schema.js';
import { param, prepared } from './statements.js';

/** The columns that go into an event as they are. */
const EVENT_COLUMNS = {
  event_id: item.event_id,
  title: item.title,
  description: item.description,
  url: item.url,
  content_hash: item.content_hash,
  published_at: item.published_at,
  item_id: item.item_id,
  generation: item.generation,
  first_seen_at: item.first_seen_at,
};

export const ITEM_COLUMNS = { ...EVENT_COLUMNS, source_name: item.source_name, extra: item.extra };

/** Stands for an item, within one transaction. */
export interface ItemKey {
  row: number;
  event_id: string;
  content_hash: string;
}

const statements = prepared((orm) => {
  const listed = sql`json_each(${param('rows')}) AS list`;
  const isListed = sql`${item}.rowid = list.value`;
  const pairs = Object.entries(EVENT_COLUMNS).map(([key, column]) => sql`${sql.raw(`'${key}'`)}, ${column}`);
  const own = sql`json_object(${sql.join(pairs, sql`, `)}, 'source_name', coalesce(${item.source_name}, ${param('name')}))`;
  const json = sql`${param('opening')} || iif(${item.extra} IS NULL, '', substr(${item.extra}, 2, length(${item.extra}) - 2) || ',') || substr(${own}, 2)`;
  return {
    latest: orm
      .select({ row: sql<number>`rowid`, event_id: item.event_id, content_hash: item.content_hash })
      .from(item)
      .where(and(eq(item.source_id, param('sourceId')), eq(item.generation, param('generation'))))
      .orderBy(item.rank),
    items: orm
      .select({
        ...ITEM_COLUMNS,
        place: sql<number>`list.key`,
        content: sql<string | null>`iif(${param('withText')}, ${item.content}, NULL)`,
      })
      .from(listed)
      .crossJoin(item)
      .where(isListed),
    json: orm
      .select({ bytes: sql<Buffer>`CAST(group_concat(${json}, ${param('between')} ORDER BY list.key) AS BLOB)` })
      .from(listed)
      .crossJoin(item)
      .where(isListed),
  };
});

const rowsOf = (keys: ItemKey[]): string => JSON.stringify(keys.map(({ row }) => row));

/** A source's latest generation in feed order, each `event_id` once. */
export function latestKeys(on: Connection, source: SourceState): ItemKey[] {
  const keys = statements(on).latest.all({ sourceId: source.source_id, generation: source.generation });
  return uniqueBy(keys, ({ event_id }) => event_id);
}

/** `content` is null unless asked for. */
export function itemsOf(on: Connection, keys: ItemKey[], withText = false): (Item & { content: string | null })[] {
  return statements(on)
    .items.all({ rows: rowsOf(keys), withText })
    .sort((a, b) => a.place - b.place);
}

/**
 * The items as JSON events in UTF-8, each with the keys of `shared` added. It equals `toEvent`, which a test holds
 * it to. SQLite writes it because decoding and encoding every text again is a quarter of an idle refresh.
 */
export function eventsJson(
  on: Connection,
  keys: ItemKey[],
  name: string,
  shared: object,
  between: string,
): Buffer {
  const opening = `${JSON.stringify(shared).slice(0, -1)},`;
  return statements(on).json.all({ rows: rowsOf(keys), name, opening, between })[0]?.bytes ?? Buffer.alloc(0);
}
