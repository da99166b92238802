import type { ItemKey } from './items.js';
import type { SourceKey } from './sources.js';

/** What is compared, in a candidate and in a digest's memory alike. */
export interface Article {
  source_id: SourceKey;
  item_id: string;
  event_id: string;
  content_hash: string;
  title: string;
  url: string;
  link_shared: boolean;
  /** What a forum's post links to. */
  article_url?: string | null;
  source_name: string | null;
  published_at: string | null;
  first_seen_at: string;
  /** A search result. Its link names one article, however often and under whatever title it is found. */
  pushed?: boolean;
}

/** Why an item is in its story. `declared` means that the agent said so. */
export type Match = 'link' | 'headline' | 'similar' | 'meaning' | 'declared';

/** Items with one `story_key` were declared to be one story. */
export interface DeclaredItem extends ItemKey {
  story_key: string;
}

/** Where a digest has an item. */
export type Appearance = Pick<ShownItem, 'digest_seq' | 'source_id' | 'item_id' | 'story' | 'delivered'>;

export interface DigestNotes {
  /** As a delivery sent it. `null` in a digest that was recorded by ids. */
  heading: string | null;
  /** The lines on broken sources at the time, as JSON. `null` if none was broken. */
  health: string | null;
  /** Its delivery was given up halfway, and it has only the entries that arrived. */
  cut_short: boolean;
}

export interface Digest extends DigestNotes {
  /** Counts up over all topics, in the order of first recording. */
  digest_seq: number;
  topic_id: string;
  channel: string;
  digest_id: string;
  recorded_at: string;
}

/** An item as a digest showed it. Those that only told the same story as a delivered one are kept too. */
export interface DigestItem extends Article {
  /** The story's place in the digest, from 1. */
  story: number;
  /** Its place in the story, from 0. The first is the one whose headline was shown. */
  position: number;
  match: Match | null;
  delivered: boolean;
  /** `null` in a digest that was recorded in format 2. */
  description: string | null;
  /** 0 for the entry's own story. From 1, which of the related stories that were sent under it. */
  related_place: number;
  /** On an entry's first item: its section, outlets and related stories, as JSON. */
  details: string | null;
}

export interface ShownItem extends DigestItem {
  digest_seq: number;
  /** The item as it is now, or `null` if it is gone. */
  now: Pick<Article, 'event_id' | 'title' | 'url'> | null;
}
