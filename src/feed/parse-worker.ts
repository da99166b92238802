// The parser's thread. A large or hostile feed keeps this thread busy, never the embedding program's.
import { parentPort } from 'node:worker_threads';
import { VERSION } from '../package.js';
import { chunks } from '../util/collections.js';
import { messageOf } from '../util/errors.js';
import { SourceError } from '../util/failure.js';
import { fingerprint } from '../util/hashes.js';
import { MIB } from '../util/limits.js';
import { decodePage } from '../util/web/decode.js';
import { decompress } from '../util/web/decompress.js';
import type { FeedJob, Parsed, ParseJob, ParseReply } from './parser-thread.js';
import { type FeedOrigin, type ParsedFeed, readFeed, suggestSelectors } from './read.js';

/** A page that only says where to go is no longer than this. */
const MAX_SIGNPOST_BYTES = 64 * 1024;

/** A page that cannot be read as the source may be a redirect, and its failure then says where to. */
async function readFeedOrSignpost(bytes: Buffer, origin: FeedOrigin): Promise<ParsedFeed> {
  try {
    return await readFeed(bytes, origin);
  } catch (error) {
    const { baseUrl, charset } = origin;
    const isUnread = error instanceof SourceError && error.failure.kind !== 'blocked';
    if (!isUnread || !baseUrl || bytes.length > MAX_SIGNPOST_BYTES) throw error;
    const { promptRefresh } = await import('./html/meta-refresh.js');
    error.failure.refreshTo = promptRefresh(decodePage(bytes, charset), baseUrl);
    throw error;
  }
}

async function parseFeed(bytes: Buffer, { knownHash, origin }: FeedJob): Promise<Parsed> {
  // The same bytes mean the same items only under the same charset, base address and parser.
  const bodyHash = fingerprint([fingerprint(bytes), origin.charset, origin.baseUrl, VERSION].join());
  return {
    bodyHash,
    bytes: bytes.length,
    feed: bodyHash === knownHash ? null : await readFeedOrSignpost(bytes, origin),
  };
}

const LARGE_FEED_BYTES = 4 * MIB;
const ENTRIES_A_PIECE = 100;

function replyWith(result: Parsed): ParseReply {
  if (result.feed === null || result.bytes < LARGE_FEED_BYTES) return { result };
  const pieces = chunks(result.feed.entries.splice(0), ENTRIES_A_PIECE);
  return { result, packed: Array.from(pieces, (entries) => new TextEncoder().encode(JSON.stringify(entries))) };
}

async function parse(job: ParseJob): Promise<ParseReply> {
  const { body, contentEncoding, maxBytes } = job;
  try {
    const bytes = decompress(Buffer.from(body.buffer, body.byteOffset, body.length), contentEncoding, maxBytes);
    if (job.kind === 'feed') return replyWith(await parseFeed(bytes, job));
    if (job.kind === 'suggestions') return { result: await suggestSelectors(bytes, job.charset) };
    return { result: (await import('./html/article.js')).readArticle(bytes, job) };
  } catch (error) {
    const what = job.kind === 'feed' ? 'feed' : 'page';
    const explained =
      error instanceof SourceError
        ? error
        : new SourceError('parse', `Cannot parse the ${what}: ${messageOf(error)}`);
    return { failure: explained.failure };
  }
}

let previous = Promise.resolve();
parentPort?.on('message', (job: ParseJob) => {
  previous = previous.then(async () => {
    const reply = await parse(job);
    parentPort?.postMessage(reply, 'packed' in reply ? reply.packed?.map((piece) => piece.buffer) : []);
  });
});
