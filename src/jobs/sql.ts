import { runQuery, type SqlRow, type SqlValue } from '../db/raw-sql.js';
import { StoreError } from '../domain/errors.js';
import type { Context } from './context.js';
import { selectTopics, syncTopic } from './topic-state.js';

/** Edits to sources.json reach the tables first if the database is free. A query never waits or fails for them. */
export async function query(context: Context, text: string, values: SqlValue[]): Promise<SqlRow[]> {
  for (const topic of selectTopics(context)) {
    await syncTopic(context, topic, 0).catch((error: unknown) => {
      if (!(error instanceof StoreError)) throw error;
    });
  }
  return runQuery(context.db, text, values);
}
