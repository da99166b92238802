// The part of an upgrade that SQL cannot do, because the store works these values out itself.
import { asc, gt } from 'drizzle-orm';
import { pick } from '../../util/collections.js';
import { pastKeyOf } from '../../util/past-key.js';
import { INDEXED_COLUMNS, ITEM_KEY } from '../rows/items.js';
import { sourceItem as item, itemSearch } from './schema.js';
import { addToIndex } from './search-index.js';
import type { Session } from './session.js';
import { updateRows } from './statements.js';

const ITEMS_AT_ONCE = 500;
const COLUMNS = [...ITEM_KEY, ...INDEXED_COLUMNS, 'url', 'link_shared', 'published_at', 'past_key'] as const;

/** Makes every item's entry in the search index, and its `past_key`, again. */
export async function reindex(on: Session): Promise<void> {
  await on.orm.delete(itemSearch);
  for (let after: number | undefined = 0; after !== undefined; ) {
    const items = await itemsAfter(on, after);
    await addToIndex(on, items);
    const rekeyed = items
      .filter((it) => it.past_key !== null && it.past_key !== pastKeyOf(it))
      .map((it) => ({ ...it, past_key: pastKeyOf(it) }));
    await updateRows(on, item, ITEM_KEY, ['past_key'], rekeyed);
    after = items.at(-1)?.change_seq;
  }
}

const itemsAfter = (on: Session, change_seq: number) =>
  on.orm
    .select(pick(item, COLUMNS))
    .from(item)
    .where(gt(item.change_seq, change_seq))
    .orderBy(asc(item.change_seq))
    .limit(ITEMS_AT_ONCE);
