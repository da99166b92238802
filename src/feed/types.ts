/** An entry as any kind of source gives it: plain text, an absolute link, an ISO date. Missing text is `''`. */
export interface RawEntry {
  guid: string;
  url: string;
  title: string;
  summary: string;
  content: string;
  published_at: string | null;
  source_name?: string | null;
  authors?: string[];
  categories?: string[];
  enclosures?: Enclosure[];
  comments_url?: string;
  image_url?: string;
  /** The unknown keys of a pushed item. */
  extra?: Record<string, unknown> | null;
}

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

/** An attached file, such as a podcast's episode. */
export interface Enclosure {
  url: string;
  type: string | null;
  /** In bytes. */
  length: number | null;
}

/** A way to read a site that has no feed. */
export interface Suggestion {
  items: string;
  fields: Record<string, string>;
  /** How many items that gives, and the first few. */
  count: number;
  titles: string[];
}
