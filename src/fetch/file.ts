import { readFile, realpath, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { codeOf } from '../util/errors.js';
import { SourceError } from '../util/failure.js';
import { isInside } from '../util/files/paths.js';
import { overMaxBytes } from '../util/limits.js';

/** Reads a local feed. The configuration checked the path as written; a symbolic link could still lead out. */
export async function readFeedFile(file: string, dataRoot: string, maxBytes: number): Promise<Buffer> {
  try {
    const path = await realpath(file);
    if (!isInside(await realpath(dataRoot), path)) {
      throw new SourceError('refused', `Refused: ${basename(file)} links to a place outside the data root`);
    }
    const stats = await stat(path);
    if (!stats.isFile()) throw new SourceError('not_a_feed', `${basename(file)} is not a regular file`);
    if (stats.size > maxBytes) throw overMaxBytes(maxBytes);
    return await readFile(path);
  } catch (error) {
    if (error instanceof SourceError) throw error;
    const code = codeOf(error);
    const cause = code === 'ENOENT' ? 'no such file (a web address starts with http:// or https://)' : code;
    throw new SourceError('connection', `Cannot read ${basename(file)}: ${cause}`, {
      ours: /^E[MN]FILE$/.test(code),
    });
  }
}
