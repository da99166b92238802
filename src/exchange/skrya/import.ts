import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Topic } from '../../config/topic.js';
import type { Context } from '../../context/context.js';
import { toEntries } from '../../feed/entry.js';
import { type PushedEntry, readPushedItems } from '../../feed/pushed.js';
import { commitHistory } from '../../items/commit.js';
import { newSource, sourceKey } from '../../sources/state.js';
import { forEachTopic, selectTopics, syncTopic } from '../../sources/sync.js';
import { IMPORTED_GENERATION } from '../../storage/common.js';
import type { WriteTx } from '../../storage/storage.js';
import { groupBy } from '../../util/collections.js';
import { type ConfigProblem, StoreError } from '../../util/errors.js';
import { readInputFile } from '../../util/files/input-file.js';
import { sha256 } from '../../util/hashes.js';
import { MAX_INGEST_BYTES } from '../../util/limits.js';
import { plural } from '../../util/text.js';
import { iso } from '../../util/time.js';
import { archiveNames, authorOf } from '../archives.js';
import { readIngest } from '../ingest-file.js';
import { timeOfFile } from './adopt.js';

export interface ImportOptions {
  /** All topics by default. */
  topics?: readonly string[];
}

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
async function keepHistorySource(tx: WriteTx, topicId: string, now: string): Promise<void> {
  const key = sourceKey(topicId, HISTORY_SOURCE);
  const stored = (await tx.sources([key])).get(key);
  if (stored?.removed_at === null) return;
  await tx.saveSources([{ ...(stored ?? newSource(topicId, HISTORY_SOURCE)), removed_at: now }]);
}

async function storeArchive(
  tx: WriteTx,
  topic: Topic,
  entries: PushedEntry[],
  seenAt: string,
  now: string,
): Promise<number> {
  const declared = new Map(topic.sources.map((config) => [config.id, config]));
  const bySource = groupBy(entries, ({ claimedSource }) =>
    declared.has(claimedSource) ? claimedSource : HISTORY_SOURCE,
  );
  let added = 0;
  for (const [id, group] of bySource) {
    if (!declared.has(id)) await keepHistorySource(tx, topic.id, now);
    const stamp = {
      source_id: sourceKey(topic.id, id),
      generation: IMPORTED_GENERATION,
      last_seen_at: seenAt,
      imported_at: now,
    };
    const credentials = declared.get(id)?.reading.credentials ?? [];
    added += await commitHistory(tx, toEntries(group, id, { maxItems: null, credentials }), stamp);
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
  const { entries, skipped, warnings: aboutDates } = readPushedItems(file.items, null);
  warnings.push(...file.warnings, ...aboutDates.map((warning) => `${path}: ${warning}`));
  const taken_at = iso(timeOfFile(file, statSync(path), context.now()));
  if (skipped.length > 0)
    warnings.push(`${path} has ${plural(skipped.length, 'unusable item')}, so cleanup will leave it alone.`);
  const store = async (tx: WriteTx): Promise<number> => {
    if (skipped.length === 0) await tx.saveImportedFile({ topic_id: topic.id, name, sha256: hash, taken_at });
    return storeArchive(tx, topic, entries, taken_at, iso(context.now()));
  };
  // Durably, because cleanup may delete the file as soon as this is committed.
  return context.storage.write({ topic: topic.id }, store, { durable: true });
}

async function importTopic(context: Context, given: Topic, warnings: string[]): Promise<TopicImport> {
  const { topic } = await syncTopic(context, given);
  const imported = await context.storage.read((tx) => tx.importedFiles(topic.id));
  const hashes = new Map(imported.map((file) => [file.name, file.sha256]));
  const total = { topic_id: topic.id, files: 0, items: 0 };
  // Newest first, so that the last version of a story is the one that is kept.
  for (const name of archiveNames(topic.paths.archives).sort().reverse()) {
    if (authorOf(join(topic.paths.archives, name)).is !== 'other') continue;
    try {
      const added = await importFile(context, topic, name, hashes.get(name), warnings);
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

export async function importArchives(context: Context, options: ImportOptions): Promise<ImportResult> {
  const warnings: string[] = [];
  const topics = selectTopics(context, options.topics);
  const { done, problems } = await forEachTopic(context, topics, (topic) => importTopic(context, topic, warnings));
  return { imports: done, problems, warnings };
}
