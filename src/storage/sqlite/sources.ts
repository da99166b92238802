import { and, desc, eq, getTableColumns, lte, notExists, sql } from 'drizzle-orm';
import { keyed } from '../common.js';
import type { SourceReads, SourceWrites } from '../storage.js';
import type { Connection } from './connection.js';
import { fetchLog, hostHold, source, sourceItem, topic } from './schema.js';
import { isAmong, param, params, prepared, rowParams } from './statements.js';

const thisSource = eq(source.source_id, param('source_id'));

const selectOne = prepared((orm) => orm.select().from(source).where(thisSource));
const selectOfTopic = prepared((orm) =>
  orm
    .select()
    .from(source)
    .where(eq(source.topic_id, param('topicId')))
    .orderBy(source.position, source.id),
);
const selectTopicIds = prepared((orm) => orm.select({ id: topic.topic_id }).from(topic));

const upsert = prepared((orm) => {
  // Setting a key or an indexed column, even to the value it has, makes SQLite check children and rewrite indexes.
  const { source_id, topic_id, ...others } = getTableColumns(source);
  const set = Object.fromEntries(Object.keys(others).map((name) => [name, sql.raw(`excluded.${name}`)]));
  return orm.insert(source).values(rowParams(source)).onConflictDoUpdate({ target: source_id, set });
});
const updateLease = prepared((orm) =>
  orm
    .update(source)
    .set(params(['refresh_owner', 'refresh_locked_until']))
    .where(thisSource),
);

const selectHolds = prepared((orm) => orm.select().from(hostHold));

const insertAttempt = prepared((orm) => orm.insert(fetchLog).values(rowParams(fetchLog)));
const trimAttempts = prepared((orm) =>
  orm
    .delete(fetchLog)
    .where(and(eq(fetchLog.source_id, param('source_id')), lte(fetchLog.attempt, param('upTo')))),
);

export const sourceOperations = (on: Connection): SourceReads & SourceWrites => ({
  topicIds: async () =>
    selectTopicIds(on)
      .all({})
      .map(({ id }) => id),

  sourcesOf: async (topicId) => selectOfTopic(on).all({ topicId }),

  async sources(keys) {
    const found = keys.flatMap((source_id) => selectOne(on).all({ source_id }));
    return new Map(found.map((state) => [state.source_id, state]));
  },

  async attempts(key, limit) {
    const all = on.orm.select().from(fetchLog).where(eq(fetchLog.source_id, key));
    return keyed(all.orderBy(desc(fetchLog.attempt)).limit(limit).all());
  },

  async hostHolds(hostHashes) {
    const holds = selectHolds(on)
      .all({})
      .filter((hold) => hostHashes.includes(hold.host_hash));
    return new Map(holds.map((hold) => [hold.host_hash, hold.until]));
  },

  async holdHosts(hostHashes, until) {
    on.orm.delete(hostHold).where(isAmong(hostHold.host_hash, hostHashes)).run();
    if (until === null) return;
    for (const host_hash of new Set(hostHashes)) on.orm.insert(hostHold).values({ host_hash, until }).run();
  },

  async addTopic(topic_id) {
    on.orm.insert(topic).values({ topic_id }).onConflictDoNothing().run();
  },

  async saveSources(states) {
    for (const state of states) upsert(on).run(state);
  },

  async setLeases(leases) {
    for (const lease of leases) updateLease(on).run(lease);
  },

  async logAttempts(attempts, keep) {
    for (const row of attempts) {
      insertAttempt(on).run(row);
      if (row.attempt > keep) trimAttempts(on).run({ source_id: row.source_id, upTo: row.attempt - keep });
    }
  },

  async deleteEmptySources(keys) {
    const items = on.orm.select().from(sourceItem).where(eq(sourceItem.source_id, source.source_id));
    return on.orm
      .delete(source)
      .where(and(isAmong(source.source_id, keys), notExists(items)))
      .run().changes;
  },
});
