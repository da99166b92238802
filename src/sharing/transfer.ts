// Moves one file's text between a data root and the database.
import { renameSync } from 'node:fs';
import type { FileKey, FileState } from '../storage/rows/shared-files.js';
import { REMOVED } from '../storage/rows/shared-files.js';
import type { SharedFiles } from '../storage/storage.js';
import { replaceFile } from '../util/files/atomic.js';
import { fingerprint } from '../util/hashes.js';
import { modifiedMsOf, writeNote } from './notes.js';
import type { FilePlan } from './plan.js';

type Revision = Pick<FileState, 'hash' | 'revision'>;

const REMEMBERED_REVISIONS = 50;

/** Where a version of a file is kept that is not in use. */
export const pathBeside = (path: string, kind: 'conflict' | 'replaced', text: string): string =>
  path.replace(/json$/, `${kind}-${fingerprint(text).slice(0, 8)}.json`);

/** `null` removes the file from every host. */
export async function addRevision(
  files: SharedFiles,
  { topic_id, name }: FileKey,
  before: FileState | undefined,
  content: string | null,
): Promise<Revision> {
  const hash = content === null ? REMOVED : fingerprint(content);
  const earlier = before ? [before.hash, ...before.earlier_hashes.split(' ')].slice(0, REMEMBERED_REVISIONS) : [];
  const revision = (before?.revision ?? 0) + 1;
  await files.publish({ topic_id, name, revision, hash, earlier_hashes: earlier.join(' '), content });
  await files.markSeen({ topic_id, name }, hash);
  return { hash, revision };
}

export async function publish(root: string, files: SharedFiles, plan: FilePlan): Promise<void> {
  const added = await addRevision(files, plan, plan.shared, plan.text);
  writeNote(root, plan, { ...added, modifiedMs: plan.modifiedMs });
}

/** Puts the published text in the file's place. This host's side of a conflict stays beside it. */
export function take(plan: FilePlan, published: string): void {
  const { action, path, text } = plan;
  if (action === 'conflict') renameSync(path, pathBeside(path, 'conflict', text ?? ''));
  replaceFile(path, published);
}

export async function markInStep(
  root: string,
  files: SharedFiles,
  plan: FilePlan,
  { hash, revision }: Revision,
): Promise<void> {
  await files.markSeen(plan, hash);
  writeNote(root, plan, { hash, revision, modifiedMs: modifiedMsOf(plan.path) });
}
