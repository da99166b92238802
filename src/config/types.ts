/** One valid entry of sources.json. It holds expanded secrets, so it never leaves memory. */
export interface SourceConfig {
  id: string;
  name: string;
  type: string;
  enabled: boolean;
  position: number;
  weight: number;
  ranked: boolean | null;
  /** The addresses to try, in order. Empty for a file, an adapter or a pushed source. */
  urls: string[];
  file: string | null;
  headers: Record<string, string>;
  proxy: string | false | null;
  publicOnly: boolean;
  /** Changes when the way the source is reached does. */
  reachHash: string;
  /** Changes when the value of one of its `SKRYA_SECRET_` variables does. `null` if it uses none. */
  secretHash: string | null;
  ttlSeconds: number | null;
  timeoutMs: number;
  maxBytes: number;
  reading: Reading;
  /** Values to mask in any message. */
  secrets: string[];
  /** The address, safe to store and show. */
  displayUrl: string | null;
  /** The entry as an adapter gets it. */
  entry: Record<string, unknown>;
}

/** What decides which items a body yields. */
export interface Reading {
  encoding: string | null;
  timezone: string | null;
  maxItems: number | null;
  allowEmpty: boolean;
  /** The secrets that are distinctive enough to mask in article text, should the feed echo one. */
  credentials: string[];
  /** For a page or a JSON document in place of a feed. */
  selectors?: Selectors;
}

export const FIELD_NAMES = [
  'title',
  'url',
  'guid',
  'description',
  'content',
  'published_at',
  'author',
  'comments_url',
  'image_url',
] as const;
export type FieldName = (typeof FIELD_NAMES)[number];

/** CSS selectors for `html`, and dotted paths for `json`. */
export interface Selectors {
  /** `null` while a source is being checked, when the body decides. */
  type: 'html' | 'json' | null;
  items: string;
  fields: Partial<Record<FieldName, string>>;
}

/** What a topic's sources.json says. */
export interface Declaration {
  id: string;
  sources: SourceConfig[];
  /** The entries that are there but wrong, by id. Their sources stay as they were, though they can be switched off. */
  badEntries: Map<string, { disabled: boolean }>;
  /** Some entry could not even be named, so any stored source might be that one. */
  incomplete: boolean;
}

/** A way to read a site that has no feed. */
export interface Suggestion {
  items: string;
  fields: Record<string, string>;
  /** How many items that gives, and the first few. */
  count: number;
  titles: string[];
}
