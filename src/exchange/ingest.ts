import { PUSHED_TYPE } from '../config/source-schema.js';
import type { Topic } from '../config/topic.js';
import { sourceIdIn } from '../config/topic.js';
import type { Context } from '../context/context.js';
import type { SourceResult } from '../context/options.js';
import type { SkippedItem } from '../feed/pushed.js';
import type { AttemptResult } from '../items/attempt.js';
import type { Committed } from '../items/commit.js';
import { commitAttempts } from '../items/commit.js';
import { attempted } from '../items/results.js';
import { deliverPending } from '../notify/deliver.js';
import { syncTopic } from '../sources/sync.js';
import type { WriteTx } from '../storage/storage.js';
import { messageOf, StoreError } from '../util/errors.js';
import { readInputFile } from '../util/files/input-file.js';
import { MAX_INGEST_BYTES } from '../util/limits.js';
import { redact } from '../util/web/secrets.js';
import { embedNewItems } from './after-embedding.js';
import { updateExports } from './export.js';
import { type IngestFile, readIngest } from './ingest-file.js';
import { defaultPushedId, entriesOf, pushedSource } from './pushed-source.js';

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
): { result: AttemptResult; skipped: SkippedItem[]; warnings: string[] } {
  if (options.error !== undefined) {
    const message = redact(options.error, topic.sources.find((config) => config.id === id)?.secrets);
    return { result: { outcome: 'failed', failure: { kind: 'adapter', message } }, skipped: [], warnings: [] };
  }
  const { entries, skipped, warnings } = entriesOf(readPush(options), topic, id);
  if (entries.length === 0 && skipped[0]) {
    throw new StoreError(
      'invalid_input',
      `None of the ${skipped.length} items is usable: the first ${skipped[0].reason}.`,
    );
  }
  return { result: { outcome: 'fetched', entries, learned: {} }, skipped, warnings };
}

export async function ingest(context: Context, topic: Topic, options: IngestOptions): Promise<IngestResult> {
  const pushed = {
    ...topic,
    sources: topic.sources.filter(({ id, type }) => type === PUSHED_TYPE || id === options.source),
  };
  const id = options.source === undefined ? defaultPushedId(topic) : sourceIdIn([pushed], options.source);
  const { result, skipped, warnings } = outcomeOf(options, topic, id);
  const { settings } = await syncTopic(context, topic);
  const store = async (tx: WriteTx): Promise<Committed> => {
    const before = await pushedSource(tx, topic.id, id);
    const attempt = { startedAt: context.now(), durationMs: 0, result };
    const [committed] = await commitAttempts(tx, [{ before, attempt }], settings);
    return committed as Committed;
  };
  const committed = await context.storage.write({ topic: topic.id }, store, { durable: true });
  context.announce(committed.log.status_before, committed.state);

  warnings.push(...(await updateExports(context, topic)), ...(await deliverPending(context)));
  warnings.push(...(await embedNewItems(context, [topic])));
  if (!committed.state.enabled)
    warnings.push(`${committed.state.source_id} is disabled, so its items are stored but not exported.`);
  return {
    ...attempted(committed),
    stored: 'failure' in result ? 0 : committed.state.item_count,
    skipped,
    warnings,
  };
}
