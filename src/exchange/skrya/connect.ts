// Sets a data root up so that Skrya, unchanged, writes its digest from the store's best stories.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { IngestFormat, Settings } from '../../config/settings.js';
import { loadSettings, writeSettings } from '../../config/settings.js';
import type { Topic } from '../../config/topic.js';
import type { Context } from '../../context/context.js';
import { forEachTopic, selectTopics, syncTopic } from '../../sources/sync.js';
import type { ConfigProblem } from '../../util/errors.js';
import { StoreError } from '../../util/errors.js';
import { readInputFile } from '../../util/files/input-file.js';
import { MAX_INGEST_BYTES } from '../../util/limits.js';
import { addBrief, archiveNames, authorOf } from '../archives.js';
import { updateExports } from '../export.js';
import { readIngest } from '../ingest-file.js';

export interface ConnectOptions {
  /** By default the layout of a file that Skrya wrote, or else `v1`. */
  format?: IngestFormat;
  /** How many stories the export holds. 15 by default. */
  limit?: number;
}

export interface ConnectResult {
  format: IngestFormat;
  limit: number;
  /** What was changed, a line each. Empty when it was all set up already. */
  changed: string[];
  warnings: string[];
  problems: ConfigProblem[];
}

const USUAL_LIMIT = 15;

/** That of latest-ingest.json or, if the store has replaced that, of Skrya's newest archive. */
function layoutOfSkrya({ paths }: Topic): IngestFormat | undefined {
  const archives = archiveNames(paths.archives)
    .sort()
    .reverse()
    .map((name) => join(paths.archives, name));
  const path = [paths.latest, ...archives].find((it) => authorOf(it).is === 'other');
  try {
    return path ? readIngest(path, readInputFile(path, MAX_INGEST_BYTES)).layout : undefined;
  } catch (error) {
    if (error instanceof StoreError) return undefined;
    throw error;
  }
}

function chooseFormat(topics: Topic[], { ingest_format, ingest_limit }: Settings): IngestFormat {
  const isWaiting = (topic: Topic): boolean => authorOf(topic.paths.latest).is === 'other';
  const hasBeenChosen = ingest_limit !== undefined || ingest_format !== 'events';
  const found = (hasBeenChosen ? topics.filter(isWaiting) : topics).map(layoutOfSkrya).find(Boolean);
  return found ?? (hasBeenChosen ? ingest_format : 'v1');
}

function warningsAbout({ paths }: Topic): string[] {
  const warnings: string[] = [];
  if (existsSync(paths.skryaState)) {
    warnings.push(
      `${paths.skryaState} exists, so this Skrya fetches feeds itself, and passes over the exported items of the sources listed there.`,
    );
  }
  try {
    JSON.parse(readFileSync(paths.sources, 'utf8'));
  } catch {
    warnings.push(`Skrya needs ${paths.sources} to be there, as plain JSON with no comments or trailing commas.`);
  }
  return warnings;
}

export async function connectSkrya(context: Context, options: ConnectOptions): Promise<ConnectResult> {
  const topics = selectTopics(context);
  const { settings } = loadSettings(context.root, {});
  const wanted = {
    ingest_format: options.format ?? chooseFormat(topics, settings),
    ingest_limit: options.limit ?? settings.ingest_limit ?? USUAL_LIMIT,
  };
  const changes = Object.entries(wanted).filter(([key, value]) => settings[key as keyof Settings] !== value);
  if (changes.length > 0)
    await context.storage.write({ topic: '' }, async () =>
      writeSettings(context.root, Object.fromEntries(changes)),
    );
  const changed = [
    ...changes.map(([key, value]) => `Set "${key}": ${JSON.stringify(value)} in store.json.`),
    ...topics.flatMap(addBrief),
  ];

  const { done, problems } = await forEachTopic(context, topics, async (topic) =>
    updateExports(context, (await syncTopic(context, topic)).topic),
  );
  return {
    format: wanted.ingest_format,
    limit: wanted.ingest_limit,
    changed,
    warnings: [...topics.flatMap(warningsAbout), ...done.flat()],
    problems,
  };
}
