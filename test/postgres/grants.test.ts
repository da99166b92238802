import { expect, test } from 'vitest';
import { keepingGrants } from '../../src/storage/postgres/grants.js';
import { Pool } from '../../src/storage/postgres/pool.js';
import { expectReleasedStore } from '../helpers/released.js';
import { providedDatabase } from './provider.js';

/** The tables, views and sequences of `public` on which a role has, or lacks, any of these privileges. */
const relations = (db, role, has, privileges = 'SELECT, INSERT, UPDATE, DELETE, TRUNCATE, REFERENCES, TRIGGER') =>
  db.asAdmin(`SELECT string_agg(relname, ' ' ORDER BY relname) FROM pg_class
    WHERE relnamespace = 'public'::regnamespace AND CASE relkind WHEN 'i' THEN NULL
      WHEN 'S' THEN ${has} AND has_sequence_privilege('${role.name}', oid, 'USAGE, SELECT, UPDATE')
      ELSE has_table_privilege('${role.name}', oid, '${privileges}') = ${has} END`);
const openTo = (db, role, privileges?) => relations(db, role, true, privileges);
const unreadableTo = (db, role) => relations(db, role, false, 'SELECT');

const grantByDefault = (db, privileges, role, scope = 'IN SCHEMA public') =>
  db.owner.run(`ALTER DEFAULT PRIVILEGES ${scope} GRANT ${privileges} ON TABLES TO ${role};
    ALTER DEFAULT PRIVILEGES ${scope} GRANT ${privileges} ON SEQUENCES TO ${role}`);

test.each(['new', 'released'])(
  "a %s store is closed to an API's roles, and others' tables are not",
  async (age) => {
    const db = providedDatabase();
    const [anon, viewer, web] = [db.role('anon', 'NOLOGIN'), db.role('viewer', 'NOLOGIN'), db.role('web')];
    db.role('gateway', `LOGIN NOINHERIT IN ROLE ${anon.name}, ${viewer.name}`);
    db.asAdmin(`GRANT ${viewer.name} TO ${db.owner.name}`);
    grantByDefault(db, 'ALL', anon.name);
    grantByDefault(db, 'SELECT', viewer.name);
    grantByDefault(db, 'ALL', web.name, '');
    grantByDefault(db, 'SELECT', 'PUBLIC');
    db.owner.run('CREATE TABLE shop (id serial)');
    if (age === 'released') db.restoreRelease();
    await (age === 'released' ? expectReleasedStore(db.owner.root()) : db.owner.root().open());
    for (const role of [anon, viewer, web]) expect(openTo(db, role)).toBe('shop shop_id_seq');

    db.owner.run(`GRANT SELECT ON latest_item TO ${anon.name}`);
    await db.owner.root().open();
    expect(openTo(db, anon)).toBe('latest_item shop shop_id_seq');
  },
);

test('grants made on purpose outlast an upgrade, and one on every table reaches the new ones', async () => {
  const db = providedDatabase();
  const [reader, chart, writer, group] = [
    db.role('reader'),
    db.role('chart'),
    db.role('writer'),
    db.role('group', ''),
  ];
  const member = db.role('member', `LOGIN IN ROLE ${group.name}`);
  grantByDefault(db, 'ALL', db.role('anon', 'NOLOGIN').name);
  grantByDefault(db, 'SELECT', group.name);
  db.restoreRelease();
  db.owner.run(`GRANT SELECT ON ALL TABLES IN SCHEMA public TO ${reader.name};
    GRANT SELECT ON source_health, counter TO ${chart.name};
    GRANT ALL ON ALL TABLES IN SCHEMA public TO ${writer.name}`);
  await db.owner.root().open();
  for (const role of [reader, member]) {
    expect(unreadableTo(db, role)).toBe('');
    expect(openTo(db, role, 'INSERT, UPDATE, DELETE')).not.toMatch(/source|retention/);
  }
  expect(openTo(db, chart)).toBe('counter source_health');
  await expectReleasedStore(writer.root());
});

test("a later migration's table is closed too, and a view that it makes again keeps its grants", async () => {
  const db = providedDatabase();
  const [anon, chart] = [db.role('anon', 'NOLOGIN'), db.role('chart')];
  grantByDefault(db, 'ALL', anon.name);
  await db.owner.root().open();
  db.owner.run(`DROP TABLE host_hold; GRANT SELECT ON source_health TO ${chart.name};
    GRANT SELECT ON latest_item TO ${anon.name}`);
  const pool = new Pool(db.owner.url, 'host');
  await pool.transaction('BEGIN', (on) =>
    keepingGrants(on, false, async () => {
      await on.query(
        'CREATE TABLE host_hold (id serial); DROP VIEW source_health; CREATE VIEW source_health AS SELECT 1',
      );
    }),
  );
  await pool.close();
  expect([openTo(db, anon), openTo(db, chart)]).toEqual(['latest_item', 'source_health']);
});

test("an administrator's upgrade leaves the tables to their owner", async () => {
  const db = providedDatabase();
  db.restoreRelease();
  await db.owner.root().open({ databaseUrl: db.adminUrl });
  expect(db.asAdmin("SELECT DISTINCT tableowner FROM pg_tables WHERE schemaname = 'public'")).toBe(db.owner.name);
});

test('a released store is closed though the default that opened it is gone', async () => {
  const db = providedDatabase();
  const [anon, readers] = [db.role('anon', 'NOLOGIN'), db.role('readers', 'NOLOGIN')];
  grantByDefault(db, 'ALL', anon.name);
  db.restoreRelease();
  db.owner.run(`ALTER DEFAULT PRIVILEGES IN SCHEMA public REVOKE ALL ON TABLES FROM ${anon.name};
    ALTER DEFAULT PRIVILEGES IN SCHEMA public REVOKE ALL ON SEQUENCES FROM ${anon.name};
    GRANT SELECT ON ALL TABLES IN SCHEMA public TO ${readers.name}`);
  await db.owner.root().open();
  expect([openTo(db, anon), unreadableTo(db, readers)]).toEqual(['', '']);
});
