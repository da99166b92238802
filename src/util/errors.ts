import type { Wording } from './language.js';
import { MOST_LISTED } from './text.js';

/**
 * - `invalid_input`: an argument or an input file is wrong.
 * - `config`: a file in the data root is wrong.
 * - `not_found`: no such topic, source or event.
 * - `conflict`: the request contradicts what is already there.
 * - `too_large`: input past a stated limit.
 * - `bad_source`: the address given for a source yields no usable feed.
 * - `embedding`: the embedding model cannot be used.
 * - `busy`: another process held the database for too long.
 * - `storage`: the database or the disk cannot be used.
 * - `aborted`: the caller's signal fired, or the store is closed.
 */
export type StoreErrorCode =
  | 'invalid_input'
  | 'config'
  | 'not_found'
  | 'conflict'
  | 'too_large'
  | 'bad_source'
  | 'embedding'
  | 'busy'
  | 'storage'
  | 'aborted';

/** Every error that a user can fix. The message names the cause and the fix; branch on `code`. */
export class StoreError extends Error {
  override readonly name = 'StoreError';

  constructor(
    readonly code: StoreErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** An error that people often meet on the page, where there are no commands and Chinese may be read. */
export class WordedError extends StoreError {
  constructor(
    code: StoreErrorCode,
    message: string,
    readonly wording: Wording,
  ) {
    super(code, message);
  }
}

/** A mistake in a configuration file that did not stop the rest of the work. */
export interface ConfigProblem {
  file: string;
  source: string | null;
  /** The id of the rule or the thread, in the files of those. */
  rule?: string;
  thread?: string;
  field: string | null;
  message: string;
}

export function describeProblem({ file, source, rule, thread, field, message }: ConfigProblem): string {
  return [
    file,
    source && `source "${source}"`,
    rule && `rule "${rule}"`,
    thread && `thread "${thread}"`,
    field,
    message,
  ]
    .filter(Boolean)
    .join(': ');
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The `code` of a Node, undici or SQLite error, or `''`. */
export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : '';
}

const FILE_FIXES: [code: RegExp, fix: string][] = [
  [/^(?:ENOSPC|EDQUOT|EFBIG)$/, 'Free some disk space and run the command again.'],
  [/^(?:EACCES|EPERM|EROFS)$/, 'This user needs to read and write there.'],
  [/^(?:ENOTDIR|EISDIR|EEXIST)$/, 'A file is where a folder should be, or the other way round.'],
];

/** Turns a failed system call into an error that a user can act on. Anything else is returned as it is. */
export function explainFileError(error: unknown): unknown {
  if (!(error instanceof Error && 'syscall' in error)) return error;
  const fix = FILE_FIXES.find(([code]) => code.test(codeOf(error)))?.[1] ?? 'Check the path and the disk.';
  return new StoreError('storage', `${error.message}. ${fix}`, { cause: error });
}

/** The first problems of a file, and then one that counts the rest. */
export function firstProblems(problems: ConfigProblem[]): ConfigProblem[] {
  const last = problems.at(-1);
  if (!last || problems.length <= MOST_LISTED) return problems;
  const message = `has ${problems.length - MOST_LISTED} more problems, ${problems.length} in all`;
  return [...problems.slice(0, MOST_LISTED), { file: last.file, source: null, field: null, message }];
}

/** For a write through a descriptor, whose errors name no file, or to a temporary file, whose name says little. */
export function explainWriteError(error: unknown, path: string): unknown {
  const explained = explainFileError(error);
  if (explained === error) return error;
  return new StoreError('storage', `Cannot write ${path}: ${messageOf(explained)}`, { cause: error });
}
