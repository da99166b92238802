import { messageOf, StoreError } from '../domain/errors.js';
import { type Database, explainSqliteError } from './database.js';

export type SqlValue = string | number | null;
export type SqlRow = Record<string, SqlValue>;

const READ_ONLY = 'only a query that reads is allowed, such as SELECT';

/** `?1` is a name to better-sqlite3, and a bare `?` is a position. */
const bindings = (query: string, values: SqlValue[]): unknown =>
  /\?\d/.test(query) && values.length > 0 ? Object.fromEntries(values.map((value, i) => [i + 1, value])) : values;

const withBlobsAsHex = (row: Record<string, SqlValue | Buffer>): SqlRow =>
  Object.fromEntries(
    Object.entries(row).map(([name, value]) => [name, Buffer.isBuffer(value) ? value.toString('hex') : value]),
  );

/** Runs the user's own query on a read-only connection. */
export function runQuery(db: Database, query: string, values: SqlValue[]): SqlRow[] {
  const snapshot = db.snapshot();
  try {
    const statement = snapshot.sqlite.prepare<unknown[], Record<string, SqlValue | Buffer>>(query);
    if (!statement.reader || !statement.readonly) throw new Error(READ_ONLY);
    return statement.all(bindings(query, values)).map(withBlobsAsHex);
  } catch (error) {
    const explained = explainSqliteError(error, db.sqlite.name);
    throw explained instanceof StoreError
      ? explained
      : new StoreError('invalid_input', `Bad query: ${messageOf(error)}.`);
  } finally {
    snapshot.close();
  }
}
