import type { Query } from '../../util/query/query.js';
import type { SourceKey } from './sources.js';

/** An entry ready to be matched and stored. */
export interface Entry {
  guid: string | null;
  url: string;
  title: string;
  description: string;
  /** The full text, where it is more than the description. */
  content: string | null;
  published_at: string | null;
  source_name: string | null;
  /** A JSON object with at least one key. */
  extra: string | null;
  author: string | null;
  /** These two are JSON lists with at least one element. */
  categories: string | null;
  enclosures: string | null;
  comments_url: string | null;
  image_url: string | null;
  event_id: string;
  content_hash: string;
  /** Over the exact title and texts, so that an edit is noticed without reading the stored ones. */
  text_hash: string;
  /** Another entry of the same fetch had this guid, so it identifies nothing. */
  guid_shared: boolean;
  link_shared: boolean;
}

/** A stored item, without its full text. */
export interface Item {
  source_id: SourceKey;
  item_id: string;
  /** Its place in the order of changes. It is unique, so within one transaction it can stand for the item. */
  change_seq: number;
  generation: number;
  rank: number;
  event_id: string;
  content_hash: string;
  title: string;
  url: string;
  link_shared: boolean;
  description: string;
  published_at: string | null;
  first_seen_at: string;
  /** It came with the source's first fetch, and has not been edited since. */
  backlog: boolean;
  source_name: string | null;
  extra: string | null;
  author: string | null;
  /** A JSON list. */
  categories: string | null;
}

export interface WholeItem extends Item {
  content: string | null;
  /** A JSON list. */
  enclosures: string | null;
  comments_url: string | null;
  image_url: string | null;
  /** The text of the linked page, once it has been fetched. */
  article: string | null;
}

export type ItemKey = Pick<Item, 'source_id' | 'item_id'>;

/** Enough to pick items without reading their texts. */
export type ItemRef = Pick<
  Item,
  'source_id' | 'item_id' | 'change_seq' | 'generation' | 'event_id' | 'content_hash'
>;

/** What a fetched entry is compared with. */
export type KnownItem = Omit<Entry, 'description' | 'content'> &
  ItemKey &
  Pick<Item, 'generation' | 'first_seen_at'>;

/** Which of a source's items a set of entries could be. */
export interface ItemLookup {
  source_id: SourceKey;
  itemIds: string[];
  eventIds: string[];
  /** These three find only items that have left the feed or were imported. A guid finds none that shared it. */
  pastKeys: string[];
  contentHashes: string[];
  guids: string[];
}

/** Where and when an item was last seen. */
export interface ItemPlace extends ItemKey {
  generation: number;
  rank: number;
  last_seen_at: string;
}

/** An item that is new, or whose text has changed. A new one is first seen at `last_seen_at`. */
export interface ItemWrite extends ItemPlace {
  entry: Entry;
  isNew: boolean;
  imported_at: string | null;
  backlog: boolean;
  /** For an imported item, which is in no feed. */
  past_key: string | null;
}

/** An id that an item had before its headline or link changed. */
export interface FormerEvent extends ItemKey {
  event_id: string;
  content_hash: string;
  title: string;
  url: string;
  replaced_at: string;
}

/** What to do to one source's items. */
export interface ItemPlan {
  /** Each gets the next change number, in this order, and becomes searchable. */
  written: ItemWrite[];
  /** Items with the same text under another link, guid or date. They get no change number. */
  relabelled: (Entry & ItemKey)[];
  /** Every item that was seen again with the same text. */
  moved: ItemPlace[];
  /** The items of the generation before that are not in this one. */
  departed: (ItemKey & { past_key: string })[];
  formerEvents: FormerEvent[];
}

/** A source's items in a span of generations, both ends included. A time that is not null narrows it. */
export interface ItemRange {
  source_id: SourceKey;
  fromGeneration: number;
  toGeneration: number;
  seenUntil: string | null;
  importedUntil: string | null;
}

export interface ItemSearch {
  /** `null` takes every item that passes the filter. */
  query: Query | null;
  without?: Query;
  /** By date is newest first. Without a query it is the only order. */
  sort?: 'relevance' | 'date';
  limit: number;
  offset?: number;
  topicId?: string;
  /** The plain id. */
  sourceId?: string;
  since?: string;
  /** Exclusive. */
  before?: string;
}
