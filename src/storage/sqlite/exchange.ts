import { and, eq } from 'drizzle-orm';
import type { ExportState } from '../rows/exchange.js';
import type { ExchangeReads, ExchangeWrites } from '../storage.js';
import type { Connection } from './connection.js';
import { importedFile, topic } from './schema.js';
import { isAmong, param, prepared } from './statements.js';

const selectState = prepared((orm) =>
  orm
    .select()
    .from(topic)
    .where(eq(topic.topic_id, param('topicId'))),
);

export const exchangeOperations = (on: Connection): ExchangeReads & ExchangeWrites => ({
  exportState: async (topicId) => selectState(on).all({ topicId })[0] as ExportState,

  importedFiles: async (topicId) =>
    on.orm.select().from(importedFile).where(eq(importedFile.topic_id, topicId)).all(),

  async updateExportState(topicId, change) {
    on.orm.update(topic).set(change).where(eq(topic.topic_id, topicId)).run();
  },

  async saveImportedFile(file) {
    const target = [importedFile.topic_id, importedFile.name];
    on.orm.insert(importedFile).values(file).onConflictDoUpdate({ target, set: file }).run();
  },

  async deleteImportedFiles(topicId, names) {
    on.orm
      .delete(importedFile)
      .where(and(eq(importedFile.topic_id, topicId), isAmong(importedFile.name, names)))
      .run();
  },
});
