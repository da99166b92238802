import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { databaseFile } from '../config/data-root.js';
import type { Context } from '../context.js';
import { isBackupHeader } from '../storage/file-format.js';
import { codeOf, StoreError } from '../util/errors.js';

export interface BackupResult {
  file: string;
  bytes: number;
}

/** Only nothing, an empty file or an earlier backup may be replaced. */
async function isReplaceable(path: string): Promise<boolean> {
  try {
    const file = await open(path);
    const { buffer, bytesRead } = await file.read(Buffer.alloc(100)).finally(() => file.close());
    return bytesRead === 0 || isBackupHeader(buffer.subarray(0, bytesRead));
  } catch (error) {
    return codeOf(error) === 'ENOENT';
  }
}

/** Closing a descriptor of the live file would drop this process's locks on it, so it must not even be opened. */
async function isLiveDatabase(context: Context, path: string): Promise<boolean> {
  const live = databaseFile(context.root);
  const deviceAndInode = (file: string): Promise<string | null> =>
    stat(file).then(
      ({ dev, ino }) => `${dev}:${ino}`,
      () => null,
    );
  const [target, ...own] = await Promise.all([path, live, `${live}-wal`, `${live}-shm`].map(deviceAndInode));
  return target !== null && own.includes(target ?? null);
}

export async function backup(context: Context, target: string): Promise<BackupResult> {
  const file = resolve(target);
  if ((await isLiveDatabase(context, file)) || !(await isReplaceable(file))) {
    throw new StoreError('conflict', `${file} exists and is not an earlier backup. Name another file.`);
  }
  // A mistyped or unmounted data root opens as an empty store, which must not take the place of a real backup.
  if (statSync(file, { throwIfNoEntry: false })?.size && context.topics.ids().length === 0) {
    throw new StoreError(
      'conflict',
      `${context.root} has no topics, so ${file} was kept. Check --data-root, or name another file.`,
    );
  }
  const temporary = `${file}.${randomUUID().slice(0, 8)}.tmp`;
  await mkdir(dirname(file), { recursive: true });
  try {
    await context.storage.copyTo(temporary);
    await rename(temporary, file);
  } finally {
    await rm(temporary, { force: true });
  }
  return { file, bytes: (await stat(file)).size };
}
