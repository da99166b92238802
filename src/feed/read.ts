import { isUtf8 } from 'node:buffer';
import { decodeBuffer } from 'encoding-sniffer';
import type { Reading } from '../config/types.js';
import { SourceError } from '../util/failure.js';
import { oneLine, shorten } from '../util/text.js';
import { decodeXml } from '../util/web/decode-xml.js';
import { entryMaker, usableEntries } from './entry.js';
import type { Feed, FeedContext } from './feed.js';
import { notAFeed } from './page.js';
import type { Entry } from './types.js';
import { readXmlFeed } from './xml/xml-feed.js';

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

/** Not async itself: a waiting function would hold on to the whole text while a large feed is parsed. */
function readAnyFormat(
  bytes: Buffer,
  { sourceId, baseUrl, charset, reading }: FeedOrigin,
): { feed: Promise<Feed>; contradicted: boolean } {
  const { text, contradicted } = decodeXml(bytes, { encoding: reading.encoding, charset });
  const context = { baseUrl, timezone: reading.timezone, finish: entryMaker(sourceId, reading.credentials) };
  const feed = /^\s*\{/.test(text) ? readJson(text, context) : readXmlFeed(text, context);
  // What is no feed is probably a web page, which names its encoding in HTML's way.
  const asPage = (): string =>
    decodeBuffer(bytes, { transportLayerEncodingLabel: charset, defaultEncoding: 'utf-8' });
  return { feed: feed ?? Promise.reject(notAFeed(asPage(), baseUrl)), contradicted };
}

async function readJson(text: string, context: FeedContext): Promise<Feed> {
  // Loaded on demand: most passes meet no JSON Feed, and zod takes as long to load as 50 feeds take to parse.
  const feed = (await import('./json-feed.js')).readJsonFeed(text, context);
  return feed ?? Promise.reject(notAFeed(text, context.baseUrl));
}

/** Bytes to entries. Throws a `SourceError` unless they are a usable feed. */
export async function readFeed(bytes: Buffer, origin: FeedOrigin): Promise<ParsedFeed> {
  const { reading } = origin;
  const read = readAnyFormat(bytes, origin);
  const feed = await read.feed;
  const entries = usableEntries(feed.entries, reading.maxItems);
  if (entries.length === 0 && feed.truncated)
    throw new SourceError('parse', 'The feed is cut short before its first entry ends');
  if (entries.length === 0 && !reading.allowEmpty)
    throw new SourceError('empty', 'The feed has no usable entries');
  // Valid UTF-8 may spell out the replacement character itself, and no `encoding` would change that.
  const undecodable =
    entries.some((it) => `${it.title}${it.description}`.includes('\ufffd')) &&
    (reading.encoding !== null || !isUtf8(bytes));
  return {
    title: shorten(oneLine(feed.title), 100),
    entries,
    ttlSeconds: feed.ttlSeconds,
    truncated: feed.truncated,
    garbled: undecodable || read.contradicted,
  };
}
