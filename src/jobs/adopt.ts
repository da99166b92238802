// Skrya writes its own search results to latest-ingest.json. They are taken in before the file is replaced.
import { renameSync, type Stats, statSync } from 'node:fs';
import { applyAttempt } from '../db/attempts.js';
import { storeHistory } from '../db/generations.js';
import { markAdopted } from '../db/imports.js';
import { topicRow } from '../db/sources.js';
import type { Entry } from '../domain/entry.js';
import { StoreError } from '../domain/errors.js';
import { sha256 } from '../domain/hashes.js';
import { MAX_INGEST_BYTES } from '../domain/limits.js';
import type { IngestFormat } from '../domain/settings.js';
import { plural } from '../domain/text.js';
import { isAhead, iso } from '../domain/time.js';
import { asidePath, authorOf } from '../skrya/archives.js';
import { type IngestFile, readIngest } from '../skrya/ingest-file.js';
import { readInputFile } from '../skrya/input-file.js';
import type { Topic } from '../skrya/topic.js';
import type { Context } from './context.js';
import { defaultPushedId, entriesOf, pushedSource } from './pushed-source.js';

/** A file's own timestamp, or else when it was written. Never in the future. */
export const timeOfFile = (file: IngestFile, stats: Stats, now: number): number =>
  Math.min(file.takenAt === null ? stats.mtimeMs : Date.parse(file.takenAt), now);

const isSameFile = (a: Stats, b: Stats | undefined): boolean =>
  a.ino === b?.ino && a.mtimeMs === b.mtimeMs && a.size === b.size;

function store(context: Context, topic: Topic, id: string, entries: Entry[], at: number): void {
  const state = pushedSource(context, topic.id, id);
  if (isAhead(state.last_success_at, at) && state.attempts > 0) {
    // Newer results have been pushed since. These join the past, and do not take their place.
    const stamp = {
      source_id: state.source_id,
      generation: state.generation - 1,
      last_seen_at: iso(at),
      imported_at: null,
    };
    storeHistory(context.db, stamp, entries);
  } else {
    const attempt = {
      startedAt: at,
      durationMs: 0,
      result: { outcome: 'fetched', entries, learned: {} },
    } as const;
    applyAttempt(context.db, state, attempt, context.configuration().settings);
  }
}

/** Resolves to the warnings about the file, and the reason to keep it if there is one. */
async function takeIn(
  context: Context,
  topic: Topic,
  format: IngestFormat,
  stats: Stats,
): Promise<{ warnings: string[]; keep: string | null }> {
  const { db } = context;
  const path = topic.paths.latest;
  const bytes = readInputFile(path, MAX_INGEST_BYTES);
  const file = readIngest(path, bytes);
  if (file.writtenByStore) return { warnings: [], keep: null };

  const id = defaultPushedId(topic);
  const { entries, skipped } = entriesOf(file, topic, id);
  const hash = sha256(bytes);
  await db.writeDurably(() => {
    if (entries.length === 0 || topicRow(db, topic.id)?.adopted_hash === hash) return;
    store(context, topic, id, entries, timeOfFile(file, stats, context.now()));
    markAdopted(db, topic.id, hash);
  });
  const otherLayout =
    `${path} had the "${file.layout}" layout and now has "${format}". ` +
    `To keep the Skrya that wrote it working, set "ingest_format": "${file.layout}" in store.json.`;
  return {
    warnings: file.layout === format ? [] : [otherLayout],
    keep:
      skipped.length > 0
        ? `${path} has ${plural(skipped.length, 'unusable item')}; the others were stored.`
        : null,
  };
}

export interface Adoption {
  warnings: string[];
  /** Whether the file is still the one that was taken in. Skrya may write again at any moment. */
  isUnchanged(): boolean;
}

/** Ingests a latest-ingest.json that the store did not write. One that cannot be taken in whole is moved aside. */
export async function adoptLatest(context: Context, topic: Topic, format: IngestFormat): Promise<Adoption | null> {
  const path = topic.paths.latest;
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return null;
  const isUnchanged = (): boolean => isSameFile(stats, statSync(path, { throwIfNoEntry: false }));
  const { warnings, keep } = await takeIn(context, topic, format, stats).catch((error: unknown) => {
    if (!(error instanceof StoreError) || error.code === 'busy' || error.code === 'storage') throw error;
    return { warnings: [] as string[], keep: error.message };
  });
  if (keep !== null) {
    await context.db.write(() => {
      if (!isUnchanged() || authorOf(path).is !== 'other') return;
      const aside = asidePath(path, context.now());
      renameSync(path, aside);
      warnings.push(`${keep} The file was moved to ${aside}.`);
    });
  }
  return { warnings, isUnchanged };
}
