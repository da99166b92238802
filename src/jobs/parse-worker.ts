// The parser's thread. A large or hostile feed keeps this thread busy, never the embedding program's.
import { parentPort } from 'node:worker_threads';
import { messageOf } from '../domain/errors.js';
import { SourceError } from '../domain/failure.js';
import { fingerprint } from '../domain/hashes.js';
import { readFeed } from '../feed/read.js';
import { decompress } from '../fetch/decompress.js';
import { VERSION } from '../package.js';
import type { ParseJob, ParseReply } from './parser-thread.js';

async function parse({ body, contentEncoding, maxBytes, knownHash, origin }: ParseJob): Promise<ParseReply> {
  try {
    const bytes = decompress(Buffer.from(body.buffer, body.byteOffset, body.length), contentEncoding, maxBytes);
    // The same bytes mean the same items only under the same charset, base address and parser.
    const bodyHash = fingerprint([fingerprint(bytes), origin.charset, origin.baseUrl, VERSION].join());
    return { bodyHash, bytes: bytes.length, feed: bodyHash === knownHash ? null : await readFeed(bytes, origin) };
  } catch (error) {
    const explained =
      error instanceof SourceError
        ? error
        : new SourceError('parse', `Cannot parse the feed: ${messageOf(error)}`);
    return { failure: explained.failure };
  }
}

let previous = Promise.resolve();
parentPort?.on('message', (job: ParseJob) => {
  previous = previous.then(async () => parentPort?.postMessage(await parse(job)));
});
