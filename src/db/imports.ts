// Remembers which of Skrya's files the store has taken in. Runs inside a transaction of the caller's.
import { and, eq } from 'drizzle-orm';
import type { Database } from './database.js';
import { importedFile, topic } from './schema.js';

export type ImportedFile = typeof importedFile.$inferSelect;

export const importedFiles = (db: Database, topicId: string): Map<string, ImportedFile> =>
  new Map(
    db.orm
      .select()
      .from(importedFile)
      .where(eq(importedFile.topic_id, topicId))
      .all()
      .map((file) => [file.name, file]),
  );

export function markImported(db: Database, file: ImportedFile): void {
  db.orm
    .insert(importedFile)
    .values(file)
    .onConflictDoUpdate({ target: [importedFile.topic_id, importedFile.name], set: file })
    .run();
}

export function forgetImported(db: Database, topicId: string, name: string): void {
  db.orm
    .delete(importedFile)
    .where(and(eq(importedFile.topic_id, topicId), eq(importedFile.name, name)))
    .run();
}

/** Notes the foreign latest-ingest.json that was last ingested, so that two processes do not both ingest it. */
export function markAdopted(db: Database, topicId: string, hash: string): void {
  db.orm.update(topic).set({ adopted_hash: hash }).where(eq(topic.topic_id, topicId)).run();
}
