import type { Context } from '../context/context.js';
import { selectTopics, syncTopic } from '../sources/sync.js';
import type { SqlValue } from '../storage/storage.js';
import { isFirstSight } from '../util/collections.js';
import { StoreError } from '../util/errors.js';

export type SqlRow = Record<string, SqlValue>;

/** A second `title` becomes `title:1`, as SQLite names it in a subquery. */
function distinctNames(columns: string[]): string[] {
  const taken = new Set(columns);
  const seen = new Set<string>();
  return columns.map((column) => {
    if (isFirstSight(seen, column)) return column;
    let number = 1;
    while (!isFirstSight(taken, `${column}:${number}`)) number++;
    return `${column}:${number}`;
  });
}

/** Edits to sources.json reach the tables first if the database is free. A query never waits or fails for them. */
export async function query(context: Context, text: string, values: readonly SqlValue[]): Promise<SqlRow[]> {
  for (const topic of selectTopics(context)) {
    await syncTopic(context, topic, 0).catch((error: unknown) => {
      if (!(error instanceof StoreError)) throw error;
    });
  }
  const { columns, rows } = await context.storage.query(text, values);
  const names = distinctNames(columns);
  return rows.map((row) => Object.fromEntries(names.map((name, i) => [name, row[i] ?? null])));
}
