import type { Readable } from 'node:stream';
import { MIB, overMaxBytes } from '../util/limits.js';

const SMALL_BODY = MIB;
const BUDGET = 64 * MIB;

/**
 * Reads response bodies. Once those under way hold more than the budget, only the largest goes on, or 64 endless
 * responses would each hold `max_bytes` at once. A small body never waits.
 */
export class BodyReader {
  private readonly underWay = new Set<{ size: number }>();
  private readonly waiting: (() => void)[] = [];

  async read(body: Readable, maxBytes: number): Promise<Buffer> {
    const chunks: Buffer[] = [];
    const own = { size: 0 };
    this.underWay.add(own);
    try {
      for await (const chunk of body) {
        chunks.push(chunk);
        own.size += chunk.length;
        if (own.size > maxBytes) throw overMaxBytes(maxBytes);
        while (this.mustWait(own.size)) await new Promise<void>((resume) => this.waiting.push(resume));
      }
      return Buffer.concat(chunks, own.size);
    } finally {
      this.underWay.delete(own);
      for (const resume of this.waiting.splice(0)) resume();
    }
  }

  private mustWait(size: number): boolean {
    if (size <= SMALL_BODY) return false;
    const sizes = [...this.underWay].map((other) => other.size);
    return sizes.reduce((sum, each) => sum + each) > BUDGET && size < Math.max(...sizes);
  }
}
