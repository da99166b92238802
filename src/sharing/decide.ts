import type { FileState } from '../storage/rows/shared-files.js';
import { REMOVED } from '../storage/rows/shared-files.js';

export type FileAction = 'none' | 'mark' | 'publish' | 'take' | 'conflict';

/** One version of a file on this host. */
export interface FileVersion {
  hash: string;
  modifiedMs: number;
}

/** What a data root notes of a file when it is in step. */
export interface Note extends FileVersion {
  revision: number;
}

/**
 * The revision that this host's copy was made from, or `null` if that is unknown. A restored backup is no edit of the
 * last revision: it brings an old note along or, where it has none, the file's old date.
 */
function baseOf(
  own: FileVersion,
  { seen_hash, revision, earlier_hashes }: FileState,
  note: Note | null,
): string | null {
  if (own.hash === seen_hash) return seen_hash;
  // Version 0.2.0 kept no notes, and restoring one of its backups may delete ours.
  if (note === null) return earlier_hashes.includes(own.hash) ? null : seen_hash;
  // A note that is ahead of the database was written in a transaction that failed.
  if (note.revision > revision) return seen_hash;
  const wasRestored = note.hash !== seen_hash || own.modifiedMs < note.modifiedMs;
  return wasRestored ? null : seen_hash;
}

/** What a host does about one file. */
export function decide(own: FileVersion | null, shared: FileState | undefined, note: Note | null): FileAction {
  if (!shared) return own === null ? 'none' : 'publish';
  const { hash, seen_hash, earlier_hashes } = shared;
  if ((own?.hash ?? REMOVED) === hash) return seen_hash === hash && note?.hash === hash ? 'none' : 'mark';
  // A file that is missing is never a wish to remove it everywhere.
  if (own === null) return 'take';
  const base = baseOf(own, shared, note);
  if (own.hash === base) return 'take';
  if (base === hash) return 'publish';
  // A backup, or a container from an image, may bring a revision that the others have left behind.
  if (base === null && earlier_hashes.includes(own.hash)) return 'take';
  return seen_hash === null && hash === REMOVED ? 'publish' : 'conflict';
}
