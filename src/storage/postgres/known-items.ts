import type { SQL, SQLWrapper } from 'drizzle-orm';
import { desc, sql } from 'drizzle-orm';
import { pick } from '../../util/collections.js';
import { keyed } from '../common.js';
import type { ItemLookup, KnownItem } from '../rows/items.js';
import { KNOWN_COLUMNS } from '../rows/items.js';
import type { ItemReads } from '../storage.js';
import { sourceItem as item } from './schema.js';
import type { Session } from './session.js';
import { givenRows } from './statements.js';

const KNOWN = pick(item, KNOWN_COLUMNS);

const SOUGHT_BY: [keys: Exclude<keyof ItemLookup, 'source_id'>, column: SQLWrapper, only: SQL][] = [
  ['itemIds', sql`item_id`, sql`true`],
  ['eventIds', sql`event_id`, sql`true`],
  ['pastKeys', sql`past_key`, sql`past_key IS NOT NULL`],
  ['contentHashes', sql`content_hash`, sql`past_key IS NOT NULL`],
  ['guids', sql`guid`, sql`past_key IS NOT NULL AND NOT guid_shared`],
];

/** For each of `given`, a query of its own, which goes by an index. `OFFSET 0` keeps it from becoming a join on all items. */
const numbersFor = (given: SQL, condition: SQL): SQL =>
  sql`(SELECT own.change_seq FROM ${given}, LATERAL (SELECT change_seq FROM source_item WHERE source_id = given.source_id AND ${condition} OFFSET 0) own)`;

async function selectKnown(on: Session, numbers: SQL[]): Promise<KnownItem[]> {
  const isWanted = sql`${item.change_seq} = ANY(ARRAY(${sql.join(numbers, sql` UNION ALL `)}))`;
  return keyed(
    await on.orm.select(KNOWN).from(item).where(isWanted).orderBy(desc(item.generation), item.change_seq),
  );
}

export const knownItemReads = (on: Session): Pick<ItemReads, 'knownItems' | 'lookUpItems'> => ({
  async knownItems(sources, more) {
    if (sources.length === 0) return [];
    const given = givenRows(sources, { source_id: 'text', generation: 'bigint' });
    const before = sql`generation < given.generation ORDER BY generation DESC LIMIT ${more}`;
    return selectKnown(on, [numbersFor(given, sql`generation = given.generation`), numbersFor(given, before)]);
  },

  async lookUpItems(lookups) {
    if (lookups.length === 0) return [];
    const numbers = SOUGHT_BY.map(([keys, column, only]) => {
      const rows = lookups.flatMap(({ source_id, ...lookup }) =>
        [...new Set(lookup[keys])].map((value) => ({ source_id, value })),
      );
      return numbersFor(
        givenRows(rows, { source_id: 'text', value: 'text' }),
        sql`${column} = given.value AND ${only}`,
      );
    });
    return selectKnown(on, numbers);
  },
});
