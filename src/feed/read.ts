import { isUtf8 } from 'node:buffer';
import { decodeBuffer } from 'encoding-sniffer';
import { type Entry, toEntries } from '../domain/entry.js';
import { SourceError } from '../domain/failure.js';
import type { Reading } from '../domain/source.js';
import { oneLine, shorten } from '../domain/text.js';
import type { Feed, FeedContext } from './feed.js';
import { notAFeed } from './page.js';
import { readXmlFeed } from './xml-feed.js';

export interface FeedOrigin {
  sourceId: string;
  baseUrl: string | undefined;
  /** The charset of the Content-Type header. */
  charset: string | undefined;
  reading: Reading;
}

export interface ParsedFeed {
  title: string;
  entries: Entry[];
  ttlSeconds: number | null;
  truncated: boolean;
  garbled: boolean;
}

async function readAnyFormat(text: string, context: FeedContext): Promise<Feed | null> {
  if (!/^\s*\{/.test(text)) return readXmlFeed(text, context);
  // Loaded on demand: most passes meet no JSON Feed, and zod takes as long to load as 50 feeds take to parse.
  const { readJsonFeed } = await import('./json-feed.js');
  return readJsonFeed(text, context);
}

/** Bytes to entries. Throws a `SourceError` unless they are a usable feed. */
export async function readFeed(bytes: Buffer, origin: FeedOrigin): Promise<ParsedFeed> {
  const { sourceId, baseUrl, charset, reading } = origin;
  const text = decodeBuffer(bytes, {
    userEncoding: reading.encoding ?? undefined,
    transportLayerEncodingLabel: charset,
    defaultEncoding: 'utf-8',
  });
  const feed = await readAnyFormat(text, { baseUrl, timezone: reading.timezone });
  if (!feed) throw notAFeed(text, baseUrl);

  const entries = toEntries(feed.entries, sourceId, reading);
  if (entries.length === 0 && feed.truncated)
    throw new SourceError('parse', 'The feed is cut short before its first entry ends');
  if (entries.length === 0 && !reading.allowEmpty)
    throw new SourceError('empty', 'The feed has no usable entries');
  // Valid UTF-8 may spell out the replacement character itself, and no `encoding` would change that.
  const garbled =
    entries.some((it) => `${it.title}${it.description}`.includes('\ufffd')) &&
    (reading.encoding !== null || !isUtf8(bytes));
  return {
    title: shorten(oneLine(feed.title), 100),
    entries,
    ttlSeconds: feed.ttlSeconds,
    truncated: feed.truncated,
    garbled,
  };
}
