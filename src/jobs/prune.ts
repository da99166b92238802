import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { forgetImported, importedFiles } from '../db/imports.js';
import { pruneDatabase } from '../db/prune.js';
import { type ConfigProblem, codeOf } from '../domain/errors.js';
import { sha256 } from '../domain/hashes.js';
import { removed } from '../domain/reconcile.js';
import { archivesToDelete, isAbandoned, keepSince } from '../domain/retention.js';
import { archiveNames, authorOf } from '../skrya/archives.js';
import { topicPaths } from '../skrya/data-root.js';
import type { Topic } from '../skrya/topic.js';
import type { Context } from './context.js';
import {
  forEachTopic,
  readTopic,
  selectTopics,
  syncTopic,
  syncVanishedTopics,
  writeTopic,
} from './topic-state.js';

export interface PruneResult {
  dry_run: boolean;
  /** How many of each were deleted, or would be. */
  items: number;
  sources: number;
  archives: number;
  problems: ConfigProblem[];
}

function hashOfFile(path: string): string | null {
  try {
    return sha256(readFileSync(path));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return null;
    throw error;
  }
}

/** Deletes the oldest archives, but only files that the store wrote, or imported just as they are now. */
export async function pruneArchives(context: Context, topicId: string, dryRun: boolean): Promise<number> {
  const { db } = context;
  const folder = topicPaths(context.root, topicId).archives;
  const imported = await db.read(() => importedFiles(db, topicId));
  const ours = archiveNames(folder).flatMap((name) => {
    const author = authorOf(join(folder, name));
    const file = imported.get(name);
    if (author.is === 'store') return { name, takenAt: author.takenAt, importedAs: '' };
    return file ? { name, takenAt: file.taken_at, importedAs: file.sha256 } : [];
  });
  const old = archivesToDelete(ours, context.configuration().settings.keep_archives, context.now());
  const doomed = old.filter(
    ({ name, importedAs }) => !importedAs || hashOfFile(join(folder, name)) === importedAs,
  );
  if (dryRun) return doomed.length;
  for (const { name } of doomed) rmSync(join(folder, name), { force: true });
  const forgotten = old.filter(({ importedAs }) => importedAs);
  if (forgotten.length > 0) await db.write(() => forgotten.map(({ name }) => forgetImported(db, topicId, name)));
  return doomed.length;
}

/** Notices removals first, so that a source which is back in sources.json is never deleted. */
async function noticeRemovals(context: Context, topic: Topic, since: string): Promise<void> {
  const { sources } = await syncTopic(context, topic);
  if (!sources.some((state) => isAbandoned(state, since))) return;
  await writeTopic(context, topic.id, {
    adjust: (states) => states.map((state) => (isAbandoned(state, since) ? removed(state, context.now()) : state)),
  });
}

export async function prune(context: Context, { dryRun = false, archives = true }): Promise<PruneResult> {
  const { settings } = context.configuration();
  const since = keepSince(context.now(), settings);
  const topics = selectTopics(context);
  const { done: readable, problems } = await forEachTopic(context, topics, async (topic) => {
    await (dryRun ? readTopic(context, topic, () => {}) : noticeRemovals(context, topic, since));
    return { id: topic.id, archives: archives ? await pruneArchives(context, topic.id, dryRun) : 0 };
  });
  if (!dryRun) await syncVanishedTopics(context);

  const spared = topics.map(({ id }) => id).filter((id) => !readable.some((it) => it.id === id));
  const rules = {
    since,
    spared,
    keepGenerations: settings.keep_generations,
    keepDigests: settings.repeat_window + 1,
  };
  const deleted = await pruneDatabase(context.db, rules, dryRun);
  return { dry_run: dryRun, ...deleted, archives: readable.reduce((sum, it) => sum + it.archives, 0), problems };
}
