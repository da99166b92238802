import { saveSource, sourceById } from '../db/sources.js';
import { toEntries } from '../domain/entry.js';
import { StoreError } from '../domain/errors.js';
import { newSource, PUSHED_TYPE, type SourceState, sourceKey } from '../domain/source.js';
import { readPushedItems } from '../feed/pushed.js';
import type { IngestFile } from '../skrya/ingest-file.js';
import type { Topic } from '../skrya/topic.js';
import type { Context } from './context.js';

export function defaultPushedId(topic: Topic): string {
  const declared = topic.sources.find(({ type, enabled }) => type === PUSHED_TYPE && enabled);
  const isTaken = (id: string): boolean =>
    topic.sources.some((config) => config.id === id) || topic.badEntries.has(id);
  let id = 'ingest';
  while (isTaken(id)) id += '-pushed';
  return declared?.id ?? id;
}

/** The source to push to, which is made if sources.json does not list it. Runs inside a transaction. */
export function pushedSource(context: Context, topicId: string, id: string): SourceState {
  const stored = sourceById(context.db, sourceKey(topicId, id));
  if (!stored) {
    const made = newSource(topicId, id);
    saveSource(context.db, made);
    return made;
  }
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
  const { entries, skipped } = readPushedItems(file.items, reading?.timezone ?? null);
  return {
    entries: toEntries(entries, sourceId, { maxItems: null, credentials: reading?.credentials ?? [] }),
    skipped,
  };
}
