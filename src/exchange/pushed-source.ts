import { PUSHED_TYPE } from '../config/source-schema.js';
import type { Topic } from '../config/topic.js';
import { toEntries } from '../feed/entry.js';
import { readPushedItems } from '../feed/pushed.js';
import { newSource, sourceKey } from '../sources/state.js';
import type { SourceState } from '../storage/rows/sources.js';
import type { ReadTx } from '../storage/storage.js';
import { StoreError } from '../util/errors.js';
import type { IngestFile } from './ingest-file.js';

export function defaultPushedId(topic: Topic): string {
  const declared = topic.sources.find(({ type, enabled }) => type === PUSHED_TYPE && enabled);
  const isTaken = (id: string): boolean =>
    topic.sources.some((config) => config.id === id) || topic.badEntries.has(id);
  let id = 'ingest';
  while (isTaken(id)) id += '-pushed';
  return declared?.id ?? id;
}

/** The source to push to, which is made if sources.json does not list it. */
export async function pushedSource(tx: ReadTx, topicId: string, id: string): Promise<SourceState> {
  const key = sourceKey(topicId, id);
  const stored = (await tx.sources([key])).get(key);
  if (!stored) return newSource(topicId, id);
  if (stored.type === PUSHED_TYPE)
    return stored.removed_at === null ? stored : { ...stored, removed_at: null, declared: false };
  throw new StoreError(
    'conflict',
    `${stored.source_id} is a fetched source. Push to a ${PUSHED_TYPE} source, or to a new id.`,
  );
}

/** `max_items` does not apply: on a pushed source it tells the agent how much to search for. */
export function entriesOf(file: IngestFile, topic: Topic, sourceId: string) {
  const reading = topic.sources.find(({ id }) => id === sourceId)?.reading;
  const { entries, skipped, warnings } = readPushedItems(file.items, reading?.timezone ?? null);
  return {
    entries: toEntries(entries, sourceId, { maxItems: null, credentials: reading?.credentials ?? [] }),
    skipped,
    warnings: [...file.warnings, ...warnings],
  };
}
