import { eq, getTableColumns, isNull, sql } from 'drizzle-orm';
import type { SourceState } from '../domain/source.js';
import type { Connection, Database } from './database.js';
import { source, topic } from './schema.js';
import { param, prepared, rowParams } from './statements.js';

const reads = prepared((orm) => ({
  ofTopic: orm
    .select()
    .from(source)
    .where(eq(source.topic_id, param('topicId')))
    .orderBy(source.position, source.id),
  one: orm
    .select()
    .from(source)
    .where(eq(source.source_id, param('sourceId'))),
  topic: orm
    .select()
    .from(topic)
    .where(eq(topic.topic_id, param('topicId'))),
}));

const writes = prepared((orm) => {
  // Setting a key or an indexed column, even to the value it has, makes SQLite check children and rewrite indexes.
  const { source_id, topic_id, ...others } = getTableColumns(source);
  const set = Object.fromEntries(Object.keys(others).map((name) => [name, sql.raw(`excluded.${name}`)]));
  return { save: orm.insert(source).values(rowParams(source)).onConflictDoUpdate({ target: source_id, set }) };
});

// These run inside a transaction of the caller's.

export const sourcesOf = (on: Connection, topicId: string): SourceState[] => reads(on).ofTopic.all({ topicId });
export const sourceById = (on: Connection, sourceId: string): SourceState | undefined =>
  reads(on).one.all({ sourceId })[0];
export const saveSource = (db: Database, state: SourceState): void => writes(db).save.run(state);
export const topicRow = (on: Connection, topicId: string): typeof topic.$inferSelect | undefined =>
  reads(on).topic.all({ topicId })[0];

/** A topic's stored sources, or `null` if the store has never seen the topic. */
export const storedSources = (db: Database, topicId: string): SourceState[] | null =>
  topicRow(db, topicId) ? sourcesOf(db, topicId) : null;

/** Replaces a topic's sources with what `change` makes of them. Those it returns as they were are not written. */
export function changeSources(
  db: Database,
  topicId: string,
  change: (stored: SourceState[] | null) => SourceState[],
  patienceMs?: number,
): Promise<SourceState[]> {
  return db.write(() => {
    const stored = storedSources(db, topicId);
    const states = change(stored);
    const unchanged = new Set(stored);
    if (stored === null) db.orm.insert(topic).values({ topic_id: topicId }).run();
    for (const state of states) if (!unchanged.has(state)) saveSource(db, state);
    return states;
  }, patienceMs);
}

/** The topics that have a source which is not marked as removed. */
export function liveTopicIds(db: Database): Promise<string[]> {
  const query = db.orm.selectDistinct({ id: source.topic_id }).from(source).where(isNull(source.removed_at));
  return db.read(() => query.all().map(({ id }) => id));
}
