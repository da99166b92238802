import type { Context } from '../context.js';
import { selectTopics, syncTopic } from '../sources/sync.js';
import type { SqlValue } from '../storage/storage.js';
import { StoreError } from '../util/errors.js';

export type SqlRow = Record<string, SqlValue>;

/** Edits to sources.json reach the tables first if the database is free. A query never waits or fails for them. */
export async function query(context: Context, text: string, values: readonly SqlValue[]): Promise<SqlRow[]> {
  for (const topic of selectTopics(context)) {
    await syncTopic(context, topic, 0).catch((error: unknown) => {
      if (!(error instanceof StoreError)) throw error;
    });
  }
  const { columns, rows } = await context.storage.query(text, values);
  return rows.map((row) => Object.fromEntries(columns.map((name, i) => [name, row[i] ?? null])));
}
