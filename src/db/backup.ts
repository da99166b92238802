import Sqlite from 'better-sqlite3';
import { type Database, explainSqliteError } from './database.js';
import { APPLICATION_ID } from './migrate.js';

/** Whether a file's first 100 bytes are the header of a finished backup: our file, and not in WAL mode. */
export const isBackupHeader = (header: Buffer): boolean =>
  header.length >= 100 && header.readInt32BE(68) === APPLICATION_ID && header[18] === 1;

/** Copies from one snapshot. Otherwise SQLite would start again at every write by another process. */
export async function copyDatabase(db: Database, path: string): Promise<void> {
  const snapshot = db.snapshot();
  try {
    await snapshot.sqlite.backup(path);
    const copy = new Sqlite(path);
    try {
      // Out of WAL mode, the copy is one file that can be read even on read-only media.
      copy.pragma('journal_mode = DELETE');
    } finally {
      copy.close();
    }
  } catch (error) {
    throw explainSqliteError(error, path);
  } finally {
    snapshot.close();
  }
}
