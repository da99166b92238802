import { applyAttempt, type Committed } from '../db/attempts.js';
import type { AttemptResult } from '../domain/attempt.js';
import { messageOf, StoreError } from '../domain/errors.js';
import { MAX_INGEST_BYTES } from '../domain/limits.js';
import { redact } from '../domain/secrets.js';
import type { SkippedItem } from '../feed/pushed.js';
import { type IngestFile, readIngest } from '../skrya/ingest-file.js';
import { readInputFile } from '../skrya/input-file.js';
import type { Topic } from '../skrya/topic.js';
import type { Context } from './context.js';
import { exportTopic } from './export.js';
import type { SourceResult } from './options.js';
import { defaultPushedId, entriesOf, pushedSource } from './pushed-source.js';
import { attempted } from './results.js';
import { syncTopic } from './topic-state.js';

/** Exactly one of `data`, `file` and `error`. */
export interface IngestOptions {
  /** An ingest file in any layout: as an object, as JSON text, or as bytes. */
  data?: object | string;
  file?: string;
  /** Records a failure of the source. */
  error?: string;
  /** By default the topic's first `runtime-retrieval` source, or else one named `ingest`. */
  source?: string;
}

export interface IngestResult extends SourceResult {
  stored: number;
  skipped: SkippedItem[];
  warnings: string[];
}

function toJson(data: object): string {
  try {
    return JSON.stringify(data);
  } catch (error) {
    throw new StoreError('invalid_input', `The pushed data is not JSON: ${messageOf(error)}.`);
  }
}

function readPush({ data, file }: IngestOptions): IngestFile {
  if (file !== undefined) return readIngest(file, readInputFile(file, MAX_INGEST_BYTES));
  const isRaw = typeof data === 'string' || data instanceof Uint8Array;
  return readIngest('The pushed data', isRaw ? data : toJson(data ?? {}));
}

function outcomeOf(
  options: IngestOptions,
  topic: Topic,
  id: string,
): { result: AttemptResult; skipped: SkippedItem[] } {
  if (options.error !== undefined) {
    const message = redact(options.error, topic.sources.find((config) => config.id === id)?.secrets);
    return { result: { outcome: 'failed', failure: { kind: 'adapter', message } }, skipped: [] };
  }
  const { entries, skipped } = entriesOf(readPush(options), topic, id);
  if (entries.length === 0 && skipped[0]) {
    throw new StoreError(
      'invalid_input',
      `None of the ${skipped.length} items is usable: the first ${skipped[0].reason}.`,
    );
  }
  return { result: { outcome: 'fetched', entries, learned: {} }, skipped };
}

export async function ingest(context: Context, topic: Topic, options: IngestOptions): Promise<IngestResult> {
  if ([options.data, options.file, options.error].filter((given) => given !== undefined).length !== 1) {
    throw new StoreError(
      'invalid_input',
      'Give either the results to ingest or an error to record, and not both.',
    );
  }
  const id = options.source ?? defaultPushedId(topic);
  const { result, skipped } = outcomeOf(options, topic, id);
  const { settings } = await syncTopic(context, topic);
  const committed: Committed = await context.db.writeDurably(() => {
    const attempt = { startedAt: context.now(), durationMs: 0, result };
    return applyAttempt(context.db, pushedSource(context, topic.id, id), attempt, settings);
  });
  context.announce({ status: committed.log.status_before }, committed.state);

  const { warnings } = await exportTopic(context, topic, settings.ingest_format);
  if (!committed.state.enabled)
    warnings.push(`${committed.state.source_id} is disabled, so its items are stored but not exported.`);
  return {
    ...attempted(committed),
    stored: 'failure' in result ? 0 : committed.state.item_count,
    skipped,
    warnings,
  };
}
