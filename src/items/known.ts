import type { Entry, KnownItem } from '../storage/rows/items.js';
import type { SourceKey, SourceState } from '../storage/rows/sources.js';
import type { ReadTx } from '../storage/storage.js';
import { groupBy, uniqueBy } from '../util/collections.js';
import { lookupFor } from './identity.js';

/** So many items from before the latest generation show how often a source posts. */
const RECENT_PAST_ITEMS = 50;

export interface Fetched extends Pick<SourceState, 'source_id' | 'generation'> {
  entries: Entry[];
}

/** For each source, the stored items that its entries are compared with, newest first. A long history is not read. */
export async function knownItemsFor(tx: ReadTx, fetched: Fetched[]): Promise<Map<SourceKey, KnownItem[]>> {
  const known = groupBy(await tx.knownItems(fetched, RECENT_PAST_ITEMS), (item) => item.source_id);
  const hasMore = ({ source_id, generation }: Fetched): boolean =>
    (known.get(source_id)?.at(-RECENT_PAST_ITEMS)?.generation ?? generation) < generation;
  const lookups = fetched.filter(hasMore).map(({ source_id, entries }) => lookupFor(source_id, entries));
  for (const [key, found] of groupBy(await tx.lookUpItems(lookups), (item) => item.source_id)) {
    const all = uniqueBy([...(known.get(key) ?? []), ...found], (item) => item.item_id);
    known.set(
      key,
      all.sort((a, b) => b.generation - a.generation),
    );
  }
  return known;
}
