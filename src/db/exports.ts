// Exports are numbered in the order of their snapshots, so that a slow one cannot replace a newer one's files.
import { eq, sql } from 'drizzle-orm';
import type { Connection, Database } from './database.js';
import { topic } from './schema.js';
import { topicRow } from './sources.js';

export interface Export {
  topicId: string;
  number: number;
  snapshot: Connection;
}

/** The snapshot opens under the write lock, so a higher number never has older data. The caller closes it. */
export async function beginExport(db: Database, topicId: string): Promise<Export> {
  let snapshot: Connection | undefined;
  try {
    return await db.write(() => {
      const next = { started_export: sql`${topic.started_export} + 1` };
      const row = db.orm.update(topic).set(next).where(eq(topic.topic_id, topicId)).returning().get();
      snapshot = db.snapshot();
      return { topicId, number: row.started_export, snapshot };
    });
  } catch (error) {
    snapshot?.close();
    throw error;
  }
}

export const isSuperseded = (db: Database, { topicId, number }: Export): boolean =>
  (topicRow(db, topicId)?.published_export ?? 0) > number;

/**
 * Runs `putInPlace` under the write lock, unless a newer export has been there. It gets the hash of the last
 * archived set of events, and returns the hash to remember. Resolves to whether it ran.
 */
export async function publishExport(
  db: Database,
  job: Export,
  putInPlace: (archivedHash: string | null) => string | null,
): Promise<boolean> {
  const thisTopic = eq(topic.topic_id, job.topicId);
  // The number is committed before any file moves. A crash in between then lets no older export in.
  const highest = { published_export: sql`max(${topic.published_export}, ${job.number})` };
  await db.write(() => db.orm.update(topic).set(highest).where(thisTopic).run());
  return db.write(() => {
    if (isSuperseded(db, job)) return false;
    const archived_hash = putInPlace(topicRow(db, job.topicId)?.archived_hash ?? null);
    db.orm.update(topic).set({ archived_hash }).where(thisTopic).run();
    return true;
  });
}
