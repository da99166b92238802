// Which revision of each file the data root last had. The database knows that too, but only these go back with a backup.
import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { FileKey } from '../storage/rows/shared-files.js';
import { readIfPresent } from '../util/files/json-file.js';
import { fingerprint } from '../util/hashes.js';
import type { Note } from './decide.js';

const MAX_NOTE_BYTES = 1024;

const notePath = (root: string, { topic_id, name }: FileKey): string =>
  join(root, '.skrya-revisions', fingerprint(`${topic_id}/${name}`));

export const modifiedMsOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

export function readNote(root: string, file: FileKey): Note | null {
  const [hash, revision, modifiedMs] =
    readIfPresent(notePath(root, file), MAX_NOTE_BYTES)?.toString().split(' ') ?? [];
  return hash ? { hash, revision: Number(revision), modifiedMs: Number(modifiedMs) } : null;
}

export function writeNote(root: string, file: FileKey, { hash, revision, modifiedMs }: Note): void {
  const path = notePath(root, file);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${hash} ${revision} ${modifiedMs}`);
}
