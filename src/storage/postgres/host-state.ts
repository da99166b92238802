// What belongs to one host's data root: its exports, the archives that it has imported, and the shared files that it has.
import type { SQL } from 'drizzle-orm';
import { and, eq, getTableColumns } from 'drizzle-orm';
import type { ExportState } from '../rows/exchange.js';
import type { ExchangeReads, ExchangeWrites, SharedFiles } from '../storage.js';
import { hostFile, hostTopic, importedFile, sharedFile } from './schema.js';
import type { Session } from './session.js';
import { isAmong, saveRows } from './statements.js';

const { host_id: _, ...EXPORT_STATE } = getTableColumns(hostTopic);
const { host_id: __, ...IMPORTED_FILE } = getTableColumns(importedFile);
const { content, ...FILE_STATE } = getTableColumns(sharedFile);

const neverExported = (topic_id: string): ExportState => ({
  topic_id,
  started_export: 0,
  published_export: 0,
  archived_hash: null,
  adopted_hash: null,
  recorded_hash: null,
  lost_at: null,
  health_inputs: null,
  ingest_inputs: null,
});

export function exchangeOperations(on: Session): ExchangeReads & ExchangeWrites {
  const { orm, hostId: host_id } = on;
  const isOurs = (table: typeof hostTopic | typeof importedFile, topicId: string): SQL | undefined =>
    and(eq(table.host_id, host_id), eq(table.topic_id, topicId));
  return {
    exportState: async (topicId) =>
      (await orm.select(EXPORT_STATE).from(hostTopic).where(isOurs(hostTopic, topicId)))[0] ??
      neverExported(topicId),

    importedFiles: async (topicId) =>
      orm.select(IMPORTED_FILE).from(importedFile).where(isOurs(importedFile, topicId)),

    async updateExportState(topic_id, change) {
      const target = [hostTopic.host_id, hostTopic.topic_id];
      await orm
        .insert(hostTopic)
        .values({ ...change, host_id, topic_id })
        .onConflictDoUpdate({ target, set: change });
    },

    saveImportedFile: (file) =>
      saveRows(on, importedFile, ['host_id', 'topic_id', 'name'], [{ ...file, host_id }]),

    async deleteImportedFiles(topicId, names) {
      await orm.delete(importedFile).where(and(isOurs(importedFile, topicId), isAmong(importedFile.name, names)));
    },
  };
}

export const sharedFiles = (on: Session): SharedFiles => ({
  async states(topicId) {
    const isOurs = and(
      eq(hostFile.host_id, on.hostId),
      eq(hostFile.topic_id, sharedFile.topic_id),
      eq(hostFile.name, sharedFile.name),
    );
    const all = on.orm
      .select({ ...FILE_STATE, seen_hash: hostFile.hash })
      .from(sharedFile)
      .leftJoin(hostFile, isOurs);
    return all.where(topicId === undefined ? undefined : eq(sharedFile.topic_id, topicId));
  },

  async content({ topic_id, name }) {
    const [file] = await on.orm
      .select({ content })
      .from(sharedFile)
      .where(and(eq(sharedFile.topic_id, topic_id), eq(sharedFile.name, name)));
    return file?.content ?? null;
  },

  publish: (file) => saveRows(on, sharedFile, ['topic_id', 'name'], [file]),

  markSeen: ({ topic_id, name }, hash) =>
    saveRows(on, hostFile, ['host_id', 'topic_id', 'name'], [{ host_id: on.hostId, topic_id, name, hash }]),
});
