import type { Entry, RawEntry } from './types.js';

/** A feed of any format, once read. */
export interface Feed {
  title: string;
  entries: Entry[];
  /** How long the publisher says it may be cached. */
  ttlSeconds: number | null;
  /** It was cut short, and `entries` are the whole ones. */
  truncated: boolean;
}

export interface FeedContext {
  /** Where the feed came from, without credentials. A file has no such address. */
  baseUrl: string | undefined;
  timezone: string | null;
  /** Applied to each entry as it is read, so that a large feed is not held in both forms. */
  finish(raw: RawEntry): Entry;
}
