import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chunksBySize } from '../../util/collections.js';
import type { Indexed } from '../rows/items.js';
import { copyDatabase } from './backup.js';
import { Connection } from './connection.js';
import { explainSqliteError } from './errors.js';
import { migrate } from './migrate.js';
import { updateIndex } from './search-index.js';

/** A store's file as plain tables, for moving all of it to or from another database. */
export class WholeFile {
  private constructor(private readonly on: Connection) {}

  /** Makes a new file, which is finished as a backup is. */
  static write(path: string, fill: (file: WholeFile) => Promise<void>): Promise<void> {
    return withFile(path, {}, async (on) => {
      migrate(on.sqlite);
      on.run('PRAGMA journal_mode = DELETE; BEGIN; DELETE FROM counter');
      await fill(new WholeFile(on));
      on.run('COMMIT');
    });
  }

  /** Reads a copy, so that an older format can be brought up to date while the file stays as it is. */
  static async read<T>(path: string, work: (file: WholeFile) => Promise<T>): Promise<T> {
    const folder = mkdtempSync(join(tmpdir(), 'skrya-copy-'));
    const copy = join(folder, 'store.sqlite');
    try {
      await withFile(path, { readonly: true }, (on) => {
        on.beginRead();
        return copyDatabase(on, copy);
      });
      return await withFile(copy, {}, (on) => {
        migrate(on.sqlite);
        return work(new WholeFile(on));
      });
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }

  count(table: string): number {
    return this.on.sqlite.prepare<[], number>(`SELECT count(*) FROM ${table}`).pluck().get() ?? 0;
  }

  counter(name: string): number {
    return (
      this.on.sqlite.prepare<[string], number>('SELECT value FROM counter WHERE name = ?').pluck().get(name) ?? 0
    );
  }

  rows(table: string, atOnce: number): Iterable<object[]> {
    return chunksBySize(this.on.sqlite.prepare<[], object>(`SELECT * FROM ${table}`).iterate(), atOnce, () => 1);
  }

  add(table: string, rows: object[]): void {
    if (!rows[0]) return;
    const columns = Object.keys(rows[0]).map((name) => `"${name}"`);
    const insert = this.on.sqlite.prepare(`INSERT INTO ${table} (${columns}) VALUES (${columns.map(() => '?')})`);
    for (const row of rows)
      insert.run(Object.values(row).map((value) => (typeof value === 'boolean' ? Number(value) : value)));
    if (table === 'source_item') updateIndex(this.on, [], rows as Indexed[]);
  }
}

async function withFile<T>(
  path: string,
  options: { readonly?: boolean },
  work: (on: Connection) => Promise<T>,
): Promise<T> {
  let connection: Connection | undefined;
  try {
    connection = new Connection(path, options);
    return await work(connection);
  } catch (error) {
    throw explainSqliteError(error, path);
  } finally {
    connection?.close();
  }
}
