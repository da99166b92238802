import type { SQL, SQLWrapper } from 'drizzle-orm';
import { and, desc, eq, isNotNull, lt, not, sql } from 'drizzle-orm';
import { pick } from '../../util/collections.js';
import { KNOWN_COLUMNS } from '../rows/items.js';
import type { ItemReads } from '../storage.js';
import type { Connection } from './connection.js';
import { sourceItem as item } from './schema.js';
import { param, prepared } from './statements.js';

const KNOWN = pick(item, KNOWN_COLUMNS);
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
    .limit(param('more')),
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
  ['pastKeys', selectWhere(and(isNotNull(item.past_key), hasValue(item.past_key)))],
  ['contentHashes', selectWhere(and(isNotNull(item.past_key), hasValue(item.content_hash)))],
  ['guids', selectWhere(and(isNotNull(item.past_key), not(item.guid_shared), hasValue(item.guid)))],
] as const;

export const knownItemReads = (on: Connection): Pick<ItemReads, 'knownItems' | 'lookUpItems'> => ({
  knownItems: async (sources, more) =>
    sources.flatMap(({ source_id, generation }) =>
      [selectLatest, selectRecent].flatMap((select) => select(on).all({ source_id, generation, more })),
    ),
  lookUpItems: async (lookups) =>
    lookups.flatMap(({ source_id, ...keys }) =>
      SELECT_BY.flatMap(([name, select]) =>
        [...new Set(keys[name])].flatMap((value) => select(on).all({ source_id, value })),
      ),
    ),
});
