import { closeSync, existsSync, openSync, readdirSync, readSync } from 'node:fs';
import { join } from 'node:path';
import type { Topic } from '../config/topic.js';
import { codeOf } from '../util/errors.js';
import { replaceFile } from '../util/files/atomic.js';
import { iso } from '../util/time.js';

const HEAD_BYTES = 2048;
/** The header, before any list of items, names the time and then the store as the producer. */
const OWN_HEADER =
  /^\s*\{(?:"[^"]*"|[^"[{])*?"(?:fetched|retrieved)_at":\s*"([^"]+)",\s*"producer":\s*\{[^{}]*"name":\s*"skrya-store"/;

const stampOf = (now: number): string => iso(now).replace(/[-:]/g, '');

function headOf(path: string): string | null {
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    const head = Buffer.alloc(HEAD_BYTES);
    return head.toString('utf8', 0, readSync(file, head));
  } catch (error) {
    return /^(?:ENOENT|ENOTDIR)$/.test(codeOf(error)) ? null : '';
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** Who wrote an ingest file. Only its first bytes are read, since our own can be very large. */
export function authorOf(path: string): { is: 'store'; takenAt: string } | { is: 'other' | 'absent' } {
  const head = headOf(path);
  const takenAt = head && OWN_HEADER.exec(head)?.[1];
  return takenAt ? { is: 'store', takenAt } : { is: head === null ? 'absent' : 'other' };
}

export function archiveNames(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name.endsWith('.json'))
    .map((entry) => entry.name);
}

/** A name that sorts after every other archive of the same second. */
export function newArchivePath(folder: string, now: number): string {
  const stamp = stampOf(now);
  const taken = archiveNames(folder).filter((name) => name.startsWith(stamp));
  const next = taken.reduce((most, name) => Math.max(most, Number(/_(\d+)\.json$/.exec(name)?.[1] ?? 0) + 1), 0);
  return join(folder, next === 0 ? `${stamp}.json` : `${stamp}_${String(next).padStart(4, '0')}.json`);
}

/** A free name beside `path`, for a file that must be kept but is in the way. */
export function asidePath(path: string, now: number): string {
  for (let attempt = 1; ; attempt++) {
    const aside = path.replace(/\.json$/, `.kept-${stampOf(now)}${attempt > 1 ? `-${attempt}` : ''}.json`);
    if (!existsSync(aside)) return aside;
  }
}

/** Skrya crashes on a topic without this file. Returns what was made. */
export function addBrief({ paths }: Pick<Topic, 'paths'>): string[] {
  if (existsSync(paths.brief)) return [];
  replaceFile(paths.brief, '{"requests": []}\n');
  return [`Made ${paths.brief}.`];
}
