import Sqlite from 'better-sqlite3';
import { codeOf } from '../../util/errors.js';
import type { Connection } from './connection.js';
import { explainSqliteError } from './errors.js';

/** `on` is inside a read. Otherwise SQLite would start again at every write by another process. */
export async function copyDatabase(on: Connection, path: string): Promise<void> {
  try {
    await on.sqlite.backup(path);
    const copy = new Sqlite(path);
    try {
      // Out of WAL mode, the copy is one file that can be read even on read-only media.
      copy.pragma('journal_mode = DELETE');
    } finally {
      copy.close();
    }
  } catch (error) {
    // The copy is new, so any damage that SQLite meets is the original's.
    throw explainSqliteError(error, /^SQLITE_(?:CORRUPT|NOTADB)/.test(codeOf(error)) ? on.sqlite.name : path);
  }
}
