import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { storeHistory } from '../db/generations.js';
import { importedFiles, markImported } from '../db/imports.js';
import { saveSource, sourceById } from '../db/sources.js';
import { groupBy } from '../domain/collections.js';
import { toEntries } from '../domain/entry.js';
import { type ConfigProblem, StoreError } from '../domain/errors.js';
import { IMPORTED_GENERATION } from '../domain/event.js';
import { sha256 } from '../domain/hashes.js';
import { MAX_INGEST_BYTES } from '../domain/limits.js';
import { newSource, sourceKey } from '../domain/source.js';
import { plural } from '../domain/text.js';
import { iso } from '../domain/time.js';
import { type PushedEntry, readPushedItems } from '../feed/pushed.js';
import { archiveNames, authorOf } from '../skrya/archives.js';
import { readIngest } from '../skrya/ingest-file.js';
import { readInputFile } from '../skrya/input-file.js';
import type { Topic } from '../skrya/topic.js';
import { timeOfFile } from './adopt.js';
import type { Context } from './context.js';
import { forEachTopic, selectTopics, syncTopic } from './topic-state.js';

export interface TopicImport {
  topic_id: string;
  /** Files taken in by this run, and the items in them that were not stored already. */
  files: number;
  items: number;
}

export interface ImportResult {
  imports: TopicImport[];
  problems: ConfigProblem[];
  warnings: string[];
}

/** Holds the imported items that name no source of the topic. */
const HISTORY_SOURCE = 'imported';

/** It counts as removed from the moment of the import: it is in no list, and goes when its items do. */
function historySource(context: Context, topicId: string, now: string): void {
  const state = sourceById(context.db, sourceKey(topicId, HISTORY_SOURCE)) ?? {
    ...newSource(topicId, HISTORY_SOURCE),
    removed_at: now,
  };
  if (state.removed_at !== null) saveSource(context.db, { ...state, removed_at: now });
}

function storeArchive(context: Context, topic: Topic, entries: PushedEntry[], seenAt: string): number {
  const now = iso(context.now());
  const declared = new Map(topic.sources.map((config) => [config.id, config]));
  const bySource = groupBy(entries, ({ claimedSource }) =>
    declared.has(claimedSource) ? claimedSource : HISTORY_SOURCE,
  );
  let added = 0;
  for (const [id, group] of bySource) {
    if (!declared.has(id)) historySource(context, topic.id, now);
    const stamp = {
      source_id: sourceKey(topic.id, id),
      generation: IMPORTED_GENERATION,
      last_seen_at: seenAt,
      imported_at: now,
    };
    const credentials = declared.get(id)?.reading.credentials ?? [];
    added += storeHistory(context.db, stamp, toEntries(group, id, { maxItems: null, credentials }));
  }
  return added;
}

/** Resolves to the number of new items, or `null` if the file was imported before. */
async function importFile(
  context: Context,
  topic: Topic,
  name: string,
  knownHash: string | undefined,
  warnings: string[],
): Promise<number | null> {
  const path = join(topic.paths.archives, name);
  const bytes = readInputFile(path, MAX_INGEST_BYTES);
  const hash = sha256(bytes);
  if (hash === knownHash) return null;
  const file = readIngest(path, bytes);
  if (file.writtenByStore) return null;
  const { entries, skipped } = readPushedItems(file.items, null);
  const taken_at = iso(timeOfFile(file, statSync(path), context.now()));
  if (skipped.length > 0)
    warnings.push(`${path} has ${plural(skipped.length, 'unusable item')}, so cleanup will leave it alone.`);
  // Durably, because cleanup may delete the file as soon as this is committed.
  return context.db.writeDurably(() => {
    if (skipped.length === 0) markImported(context.db, { topic_id: topic.id, name, sha256: hash, taken_at });
    return storeArchive(context, topic, entries, taken_at);
  });
}

async function importTopic(context: Context, given: Topic, warnings: string[]): Promise<TopicImport> {
  const { topic } = await syncTopic(context, given);
  const known = await context.db.read(() => importedFiles(context.db, topic.id));
  const total = { topic_id: topic.id, files: 0, items: 0 };
  // Newest first, so that the last version of a story is the one that is kept.
  for (const name of archiveNames(topic.paths.archives).sort().reverse()) {
    if (authorOf(join(topic.paths.archives, name)).is !== 'other') continue;
    try {
      const added = await importFile(context, topic, name, known.get(name)?.sha256, warnings);
      total.files += Number(added !== null);
      total.items += added ?? 0;
    } catch (error) {
      if (!(error instanceof StoreError) || error.code === 'busy' || error.code === 'storage') throw error;
      warnings.push(`${error.message} The file was left alone.`);
    }
    await nextTurn();
  }
  return total;
}

export async function importArchives(context: Context, references: string[] | undefined): Promise<ImportResult> {
  const warnings: string[] = [];
  const topics = selectTopics(context, references);
  const { done, problems } = await forEachTopic(context, topics, (topic) => importTopic(context, topic, warnings));
  return { imports: done, problems, warnings };
}
