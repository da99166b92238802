import { randomUUID } from 'node:crypto';
import { type FileHandle, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { codeOf } from '../util/errors.js';
import { SourceError } from '../util/failure.js';
import { MIB, overMaxBytes } from '../util/limits.js';

const SMALL_BODY = MIB;
const BUDGET = 32 * MIB;

/** A file with no name, which goes when it is closed or the process dies. */
async function scratchFile(): Promise<FileHandle> {
  const path = join(tmpdir(), `skrya-body-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  await rm(path);
  return file;
}

const diskFailed = (error: unknown): never => {
  throw new SourceError('connection', `Cannot keep a large response in ${tmpdir()} (${codeOf(error)})`, {
    ours: true,
  });
};

/**
 * Reads response bodies. Once those under way hold more than the budget, the large ones go on to disk, or 64 endless
 * responses would each hold `max_bytes` in memory. None waits for another, which would be blamed on its source.
 */
export class BodyReader {
  private inMemory = 0;

  async read(body: Readable, maxBytes: number): Promise<Buffer> {
    const chunks: Buffer[] = [];
    let size = 0;
    let onDisk = 0;
    let file: FileHandle | undefined;
    try {
      for await (const chunk of body) {
        chunks.push(chunk);
        size += chunk.length;
        this.inMemory += chunk.length;
        if (size > maxBytes) throw overMaxBytes(maxBytes);
        if (this.inMemory <= BUDGET || size - onDisk <= SMALL_BODY) continue;
        file ??= await scratchFile().catch(diskFailed);
        await file.appendFile(Buffer.concat(chunks.splice(0))).catch(diskFailed);
        this.inMemory -= size - onDisk;
        onDisk = size;
      }
      if (!file) return Buffer.concat(chunks, size);
      const whole = Buffer.allocUnsafe(size);
      await file.read(whole, 0, onDisk, 0).catch(diskFailed);
      Buffer.concat(chunks).copy(whole, onDisk);
      return whole;
    } finally {
      this.inMemory -= size - onDisk;
      await file?.close();
    }
  }
}
