import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { databaseFile } from '../config/data-root.js';
import type { Context } from '../context/context.js';
import { damageInBackup, isBackupHeader, lineageOf } from '../storage/backup-file.js';
import { codeOf, StoreError } from '../util/errors.js';
import { flush } from '../util/files/atomic.js';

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

/** A damaged, new or rolled-back store must not take the place of the backup that could restore it. */
function checkCopy(context: Context, copy: string, file: string): void {
  const [damage] = damageInBackup(copy);
  if (damage) {
    throw new StoreError(
      'storage',
      `The database is damaged (${damage}), so ${file} was not written. Restore a backup.`,
    );
  }
  const earlier = statSync(file, { throwIfNoEntry: false })?.size ? lineageOf(file) : null;
  const current = lineageOf(copy);
  if (!earlier || !current) return;
  if (earlier.createdAt === current.createdAt && earlier.lastChange <= current.lastChange) return;
  const whose = earlier.createdAt === current.createdAt ? 'a later state of this store' : 'another store';
  throw new StoreError(
    'conflict',
    `${file} is a backup of ${whose}, so it was kept. If the database of ${context.root} was lost, restore it from that file. Otherwise check --data-root, or name another file.`,
  );
}

export async function backup(context: Context, target: string): Promise<BackupResult> {
  const file = resolve(target);
  if ((await isLiveDatabase(context, file)) || !(await isReplaceable(file))) {
    throw new StoreError('conflict', `${file} exists and is not an earlier backup. Name another file.`);
  }
  const temporary = `${file}.${randomUUID().slice(0, 8)}.tmp`;
  await mkdir(dirname(file), { recursive: true });
  try {
    await context.storage.copyTo(temporary);
    checkCopy(context, temporary, file);
    await flush(temporary);
    await rename(temporary, file);
  } finally {
    await rm(temporary, { force: true });
  }
  return { file, bytes: (await stat(file)).size };
}
