import type { Readable } from 'node:stream';
import pLimit from 'p-limit';
import { MIB, overMaxBytes } from '../domain/limits.js';

const LARGE_BODY = 2 * MIB;
const LARGE_BODIES_AT_ONCE = 2;

/** Reads response bodies. Large ones take turns, or 64 endless responses would each hold `max_bytes` at once. */
export class BodyReader {
  private readonly largeBodies = pLimit(LARGE_BODIES_AT_ONCE);

  async read(body: Readable, maxBytes: number): Promise<Buffer> {
    const stream: AsyncIterator<Buffer> = body[Symbol.asyncIterator]();
    const chunks: Buffer[] = [];
    let size = 0;

    /** Whether the body ended before it passed `limit`. */
    async function readUpTo(limit: number): Promise<boolean> {
      while (size <= limit) {
        const { done, value } = await stream.next();
        if (done) return true;
        chunks.push(value);
        size += value.length;
      }
      return false;
    }

    const ended =
      (await readUpTo(Math.min(LARGE_BODY, maxBytes))) ||
      (size <= maxBytes && (await this.largeBodies(() => readUpTo(maxBytes))));
    if (!ended) throw overMaxBytes(maxBytes);
    return Buffer.concat(chunks, size);
  }
}
