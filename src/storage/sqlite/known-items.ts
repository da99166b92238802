import type { SQL, SQLWrapper } from 'drizzle-orm';
import { and, desc, eq, getTableColumns, isNotNull, lt, not, sql } from 'drizzle-orm';
import type { ItemLookup, KnownItem } from '../../items/types.js';
import { uniqueBy } from '../../util/collections.js';
import { RECENT_PAST_ITEMS } from '../rows.js';
import type { Connection } from './connection.js';
import { sourceItem as item } from './schema.js';
import { param, prepared } from './statements.js';

const { description, content, article, rank, last_seen_at, imported_at, backlog, past_key, ...KNOWN } =
  getTableColumns(item);
const ofSource = eq(item.source_id, param('source_id'));

const selectWhere = (condition: SQL | undefined) =>
  prepared((orm) => orm.select(KNOWN).from(item).where(and(ofSource, condition)));
// One value at a time: given a list, SQLite prefers to walk all the source's items.
const hasValue = (column: SQLWrapper): SQL => sql`${column} = ${param('value')}`;

const selectLatest = selectWhere(eq(item.generation, param('generation')));
const selectRecent = prepared((orm) =>
  orm
    .select(KNOWN)
    .from(item)
    .where(and(ofSource, lt(item.generation, param('generation'))))
    .orderBy(desc(item.generation))
    .limit(RECENT_PAST_ITEMS),
);
const SELECT_BY = [
  ['itemIds', selectWhere(hasValue(item.item_id))],
  // The plus sign makes SQLite go by the event id, and not walk the source's items.
  [
    'eventIds',
    prepared((orm) =>
      orm
        .select(KNOWN)
        .from(item)
        .where(and(sql`+${ofSource}`, hasValue(item.event_id))),
    ),
  ],
  ['pastKeys', selectWhere(and(isNotNull(past_key), hasValue(past_key)))],
  ['contentHashes', selectWhere(and(isNotNull(past_key), hasValue(item.content_hash)))],
  ['guids', selectWhere(and(isNotNull(past_key), not(item.guid_shared), hasValue(item.guid)))],
] as const;

export function knownItems(on: Connection, lookup: ItemLookup): KnownItem[] {
  const [latest, recent] = [selectLatest(on).all(lookup), selectRecent(on).all(lookup)];
  if (recent.length < RECENT_PAST_ITEMS) return [...latest, ...recent];
  const found = SELECT_BY.flatMap(([keys, select]) =>
    [...new Set(lookup[keys])].flatMap((value) => select(on).all({ source_id: lookup.source_id, value })),
  );
  return uniqueBy([...latest, ...recent, ...found], (known) => known.item_id).sort(
    (a, b) => b.generation - a.generation,
  );
}
