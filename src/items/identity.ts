import type { Entry, ItemLookup } from '../storage/rows/items.js';
import type { SourceKey } from '../storage/rows/sources.js';
import { groupBy } from '../util/collections.js';
import { fingerprint } from '../util/hashes.js';
import { pastKeyOf } from '../util/past-key.js';
import { normalize } from '../util/text.js';
import { linkKey } from '../util/web/links.js';

/** What matching looks at, in a fetched entry and a stored item alike. */
export type Identifiable = Pick<
  Entry,
  'guid' | 'url' | 'title' | 'published_at' | 'content_hash' | 'text_hash' | 'guid_shared' | 'link_shared'
>;

interface Traits {
  item: Identifiable;
  guid: string;
  link: string;
  /** The guid and the link again, but `null` where they are missing or shared. */
  ownGuid: string | null;
  ownLink: string | null;
  date: string | null;
}

function traitsOf(item: Identifiable): Traits {
  const link = linkKey(item.url);
  return {
    item,
    guid: item.guid ?? '',
    link,
    ownGuid: item.guid_shared ? null : item.guid,
    ownLink: item.link_shared ? null : link || null,
    date: item.published_at,
  };
}

/** A key with a missing part matches nothing. */
const key = (...parts: (string | null)[]): string | null => (parts.includes(null) ? null : parts.join('\0'));

/**
 * An entry is a stored item when one of these gives both the same key. They run strongest first, each over the
 * whole fetch, so that a weak match cannot take the item that belongs to another entry, in any feed order.
 */
const RULES: ((traits: Traits) => string | null)[] = [
  // Untouched.
  (it) => key(it.guid, it.link, it.item.text_hash, it.date ?? ''),
  // Edited under the same guid and link, one of which is its own. This covers feeds without guids.
  (it) => key(it.ownGuid, it.link),
  (it) => key(it.guid, it.ownLink),
  // The same words under a new date, under a new guid, under both, or under a new guid and a new link.
  (it) => key(it.guid, it.link, it.item.content_hash),
  (it) => key(it.link || null, it.item.content_hash, it.date ?? ''),
  (it) => key(it.ownLink, it.item.text_hash),
  (it) => key(it.item.content_hash, it.date),
  // A new link: a session token, a move to another domain.
  (it) => key(it.ownGuid, normalize(it.item.title)),
  // Edited, and one of guid and link changed too. A new date as well would make it a new article.
  (it) => key(it.ownLink, it.date),
  (it) => key(it.ownGuid, it.date),
  // With no guid or link of its own, the headline and date are all there is to go by.
  (it) => (it.ownGuid || it.ownLink ? null : key(it.guid, it.link, normalize(it.item.title), it.date)),
];

/** For each entry, the stored item that it is, if any. `stored` is newest first, and the newest match wins. */
export function matchEntries<T extends Identifiable>(entries: Entry[], stored: T[]): (T | undefined)[] {
  const matches: (T | undefined)[] = entries.map(() => undefined);
  if (stored.length === 0) return matches;
  let open = entries.map((entry, index) => ({ index, traits: traitsOf(entry) }));
  const free = new Set(stored.toReversed().map((item) => ({ item, traits: traitsOf(item) })));
  for (const rule of RULES) {
    if (open.length === 0 || free.size === 0) break;
    const holders = groupBy(free, ({ traits }) => rule(traits));
    open = open.filter(({ index, traits }) => {
      const wanted = rule(traits);
      const holder = wanted === null ? undefined : holders.get(wanted)?.pop();
      if (holder) free.delete(holder);
      matches[index] = holder?.item;
      return !holder;
    });
  }
  return matches;
}

const firstItemId = (entry: Entry): string =>
  fingerprint(`${entry.guid}\0${entry.url}\0${entry.text_hash}\0${entry.published_at}`);

/** An id that no other item of the source has. It is added to `taken`, which comes from `lookupFor`. */
export function newItemId(entry: Entry, taken: Set<string>, occasion: string): string {
  let id = firstItemId(entry);
  // Only first ids are looked up, so a later one must differ from those given on any other occasion.
  while (taken.has(id)) id = fingerprint(id + occasion);
  taken.add(id);
  return id;
}

/** Asks for every stored item that one of the rules above could match, so that a long history need not be read. */
export function lookupFor(source_id: SourceKey, entries: Entry[]): ItemLookup {
  return {
    source_id,
    itemIds: entries.map(firstItemId),
    eventIds: entries.map((entry) => entry.event_id),
    pastKeys: entries.map(pastKeyOf),
    contentHashes: entries.map((entry) => entry.content_hash),
    guids: entries.flatMap((entry) => entry.guid ?? []),
  };
}
