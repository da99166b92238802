import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { codeOf, StoreError } from '../errors.js';
import { SourceError } from '../failure.js';
import { MIB } from '../limits.js';
import { checkSize, decodeText, MAX_CONFIG_BYTES, parseJson, Unreadable } from './json-file.js';
import { checkJsonShape } from './json-shape.js';

const MAX_JSON_VALUES = 3_000_000;
const CAUSES: Record<string, string> = {
  ENOENT: 'no such file',
  EISDIR: 'is a folder, not a file',
  EACCES: 'permission denied',
};

/** In pieces, because a pipe such as /dev/stdin has no size to check beforehand. */
function readUpTo(path: string, maxBytes: number): Buffer {
  const file = openSync(path, 'r');
  try {
    checkSize(path, fstatSync(file).size, maxBytes);
    const piece = Buffer.allocUnsafe(MIB);
    const pieces: Buffer[] = [];
    for (let size = 0, read = readSync(file, piece); read > 0; read = readSync(file, piece)) {
      size += read;
      checkSize(path, size, maxBytes);
      pieces.push(Buffer.from(piece.subarray(0, read)));
    }
    return Buffer.concat(pieces);
  } finally {
    closeSync(file);
  }
}

/** A file that the user named as input. */
export function readInputFile(path: string, maxBytes: number): Buffer {
  try {
    return readUpTo(path, maxBytes);
  } catch (error) {
    if (error instanceof StoreError) throw error;
    throw new StoreError(
      'invalid_input',
      `${path}: ${CAUSES[codeOf(error)] ?? `cannot be read (${codeOf(error)})`}.`,
    );
  }
}

/** JSON from a user or a client. `name` is what to call it in an error. */
export function parseJsonInput(name: string, content: string | Uint8Array): unknown {
  try {
    const json = typeof content === 'string' ? content.replace(/^\ufeff/, '') : decodeText(content);
    checkJsonShape(json, MAX_JSON_VALUES);
    return parseJson(json);
  } catch (error) {
    if (error instanceof SourceError) throw new StoreError('too_large', `${name}: ${error.message}.`);
    throw error instanceof Unreadable ? new StoreError('invalid_input', `${name} ${error.message}.`) : error;
  }
}

export const readJsonInput = (path: string): unknown =>
  parseJsonInput(path, readInputFile(path, MAX_CONFIG_BYTES));
