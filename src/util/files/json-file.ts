import { readFileSync, statSync } from 'node:fs';
import { getEncoding } from 'encoding-sniffer/sniffer';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { codeOf, StoreError } from '../errors.js';
import { MIB } from '../limits.js';

export const MAX_CONFIG_BYTES = 16 * MIB;

/** A file's content is wrong. The message does not name the file, and never quotes it: it may hold a password. */
export class Unreadable extends Error {}

export function checkSize(name: string, size: number, maxBytes: number): void {
  if (size > maxBytes)
    throw new StoreError('too_large', `${name} is larger than the limit of ${maxBytes / MIB} MiB.`);
}

/** The file's bytes, or `null` if there is no such file. */
export function readIfPresent(path: string, maxBytes: number): Buffer | null {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return null;
  checkSize(path, stats.size, maxBytes);
  try {
    return readFileSync(path);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return null;
    throw new Unreadable(stats.isDirectory() ? 'is a folder, not a file' : `cannot be read (${codeOf(error)})`);
  }
}

/** UTF-8, or whatever a byte order mark says. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return new TextDecoder(getEncoding(bytes, { transportLayerEncodingLabel: 'utf-8' }), { fatal: true }).decode(
      bytes,
    );
  } catch {
    throw new Unreadable('is not UTF-8 text; save it as UTF-8');
  }
}

function describeSyntaxError(text: string, { error, offset, length }: ParseError): string {
  const before = text.slice(0, offset);
  const line = before.split('\n').length;
  const column = offset - before.lastIndexOf('\n');
  const what = printParseErrorCode(error)
    .replace(/(?<=.)[A-Z]/g, ' $&')
    .toLowerCase();
  const odd = /[“”‘’'，：｛｝［］\u3000\u00a0]/.exec(text.slice(offset, offset + length))?.[0];
  const hint = odd ? `; JSON needs plain double quotes, commas, colons and spaces, not "${odd}"` : '';
  return `is not valid JSON: ${what} at line ${line}, column ${column}${hint}`;
}

function parseWithComments(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  if (errors[0]) throw new Unreadable(text.trim() ? describeSyntaxError(text, errors[0]) : 'is empty');
  return value;
}

/** JSON as people type it: comments and trailing commas are fine. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // Only now the lenient parser, which is ten times slower.
  }
  try {
    return parseWithComments(text);
  } catch (error) {
    throw error instanceof RangeError ? new Unreadable('is nested too deeply') : error;
  }
}

/** The text of a configuration file, or `null` if there is none. */
export function readConfigText(path: string): string | null {
  try {
    const bytes = readIfPresent(path, MAX_CONFIG_BYTES);
    return bytes && decodeText(bytes);
  } catch (error) {
    if (error instanceof Unreadable) throw error;
    throw new Unreadable(
      error instanceof StoreError
        ? `is larger than ${MAX_CONFIG_BYTES / MIB} MiB`
        : `cannot be read (${codeOf(error)})`,
    );
  }
}

/** Runs `read`, and reports a file that it finds unreadable as a configuration error. */
export function readingConfig<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof Unreadable ? new StoreError('config', `${path}: ${error.message}`) : error;
  }
}
