import { and, desc, eq, notExists, sql } from 'drizzle-orm';
import { keyed } from '../common.js';
import type { SourceReads, SourceWrites } from '../storage.js';
import { fetchLog, hostHold, source, sourceItem, topic } from './schema.js';
import type { Session } from './session.js';
import { givenRows, insertRows, isAmong, KEEP_OLD, saveRows, updateRows } from './statements.js';

export const sourceOperations = (on: Session): SourceReads & SourceWrites => ({
  topicIds: async () => (await on.orm.select().from(topic).orderBy(topic.topic_id)).map((row) => row.topic_id),

  sourcesOf: async (topicId) =>
    keyed(
      await on.orm.select().from(source).where(eq(source.topic_id, topicId)).orderBy(source.position, source.id),
    ),

  async sources(keys) {
    const found =
      keys.length > 0 ? keyed(await on.orm.select().from(source).where(isAmong(source.source_id, keys))) : [];
    return new Map(found.map((state) => [state.source_id, state]));
  },

  attempts: async (key, limit) =>
    keyed(
      await on.orm
        .select()
        .from(fetchLog)
        .where(eq(fetchLog.source_id, key))
        .orderBy(desc(fetchLog.attempt))
        .limit(limit),
    ),

  async hostHolds(hostHashes) {
    const holds = await on.orm.select().from(hostHold).where(isAmong(hostHold.host_hash, hostHashes));
    return new Map(holds.map((hold) => [hold.host_hash, hold.until]));
  },

  async holdHosts(hostHashes, until) {
    if (until === null) await on.orm.delete(hostHold).where(isAmong(hostHold.host_hash, hostHashes));
    else
      await saveRows(
        on,
        hostHold,
        ['host_hash'],
        hostHashes.map((host_hash) => ({ host_hash, until })),
      );
  },

  addTopic: (topic_id) => insertRows(on, topic, [{ topic_id }], KEEP_OLD),

  saveSources: (states) => saveRows(on, source, ['source_id'], states),

  setLeases: (leases) => updateRows(on, source, ['source_id'], ['refresh_owner', 'refresh_locked_until'], leases),

  async logAttempts(attempts, keep) {
    await insertRows(on, fetchLog, attempts);
    const full = attempts.filter(({ attempt }) => attempt > keep);
    if (full.length === 0) return;
    await on.orm.execute(sql`
      DELETE FROM ${fetchLog} USING ${givenRows(full, { source_id: 'text', attempt: 'bigint' })}
      WHERE ${fetchLog.source_id} = given.source_id AND ${fetchLog.attempt} <= given.attempt - ${keep}`);
  },

  async deleteEmptySources(keys) {
    if (keys.length === 0) return 0;
    const items = on.orm.select().from(sourceItem).where(eq(sourceItem.source_id, source.source_id));
    return (
      (await on.orm.delete(source).where(and(isAmong(source.source_id, keys), notExists(items)))).rowCount ?? 0
    );
  },
});
