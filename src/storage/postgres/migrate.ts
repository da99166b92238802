import { readMigrationFiles } from 'drizzle-orm/migrator';
import { packageFile } from '../../package.js';
import { StoreError } from '../../util/errors.js';
import { nameOf } from './errors.js';
import { lockStatements } from './locks.js';
import type { Pool } from './pool.js';
import type { Session } from './session.js';

/** The number of migrations that the database has had. */
async function versionOf(session: Session): Promise<number> {
  const { rows } = await session.query(
    "SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'store_format'",
  );
  return rows.length === 0 ? 0 : (await session.query('SELECT version FROM store_format')).rows[0].version;
}

/** Drizzle's own `migrate()` takes no lock, so hosts that start together would race, and it accepts a newer database. */
export async function migrate(pool: Pool): Promise<void> {
  const migrations = readMigrationFiles({ migrationsFolder: packageFile('migrations/postgres') });
  await pool.transaction('BEGIN', async (session) => {
    if ((await versionOf(session)) === migrations.length) return;
    await session.query(lockStatements({ topic: '/migrate' }, Infinity));
    const version = await versionOf(session);
    if (version > migrations.length) {
      const versions = `format ${version}; this version knows ${migrations.length}`;
      throw new StoreError(
        'storage',
        `${nameOf(pool.url)} was written by a newer skrya-store (${versions}). Upgrade skrya-store.`,
      );
    }
    if (version === 0) await session.query('CREATE TABLE store_format AS SELECT 0 AS version');
    // drizzle-kit names the schema "public". The tables go wherever the connection's search_path leads.
    for (const { sql } of migrations.slice(version))
      await session.query(sql.join(';').replaceAll('"public".', ''));
    await session.query(`UPDATE store_format SET version = ${migrations.length}`);
    if (version === 0)
      await session.query(`INSERT INTO counter VALUES ('created_at', ${pool.now()}), ('change_seq', 0)`);
  });
}
