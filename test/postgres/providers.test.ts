import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openPostgres } from '../../src/storage/postgres/postgres-storage.js';
import { command } from '../helpers/command.js';
import { expectReleasedStore } from '../helpers/released.js';
import { dataRoot, SOURCES } from '../helpers/root.js';
import { providedDatabase } from './provider.js';
import { startPostgres } from './server.mjs';

const refusal = (role) =>
  role
    .root()
    .open()
    .then(
      () => 'It opened',
      (error) => error.message,
    );

async function withOneItem(root) {
  root.setSources([{ id: 'spare', type: 'runtime-retrieval', enabled: false }]);
  const store = await root.open();
  await store.ingest('news', { data: { items: [{ title: 'Chips are scarce' }] } });
  await store.close();
  return root;
}

async function expectOnlyReading(root) {
  for (const args of ['status', 'search chips', ['sql', 'SELECT title FROM latest_item']])
    expect(await command(root, args)).toMatchObject({ code: 0, stderr: '' });
  expect((await command(root, 'search chips')).stdout).toContain('Chips are scarce');
  const before = root.text(SOURCES);
  const store = await root.open();
  await expect(store.sources.remove('news', 'spare')).rejects.toThrow('is read-only');
  expect(root.text(SOURCES)).toBe(before);
}

test.each(['new', 'released'])('a %s store is found behind a schema that is made later', async (age) => {
  const { owner, restoreRelease } = providedDatabase();
  if (age === 'released') restoreRelease();
  else await withOneItem(owner.root());
  owner.run(
    `CREATE SCHEMA ${owner.name}; CREATE TABLE ${owner.name}.source (id int); CREATE TABLE public.mine AS SELECT 7 AS n`,
  );
  const store = await owner.root().open();
  if (age === 'released') await expectReleasedStore(owner.root());
  else expect((await store.search('chips')).events).toHaveLength(1);
  expect(await store.sql('SELECT n FROM mine')).toEqual([{ n: 7 }]);
  expect(owner.run(`SELECT count(*) FROM pg_tables WHERE schemaname = '${owner.name}'`)).toBe('1');
});

test('hosts whose search paths begin differently take the same locks', async () => {
  const { owner } = providedDatabase();
  owner.run('CREATE SCHEMA "The Store"; CREATE SCHEMA other');
  const open = async (path) => {
    const storage = await openPostgres(
      `${owner.url}?options=${encodeURIComponent(`-csearch_path=${path}`)}`,
      path,
      1,
    );
    onTestFinished(() => storage.close());
    return storage;
  };
  const [first, second] = [await open('"The\\ Store"'), await open('other,"The\\ Store"')];
  await first.write({ topic: 'news' }, () =>
    expect(second.write({ topic: 'news' }, async () => {})).rejects.toMatchObject({ code: 'busy' }),
  );
});

test.each(['new', 'released'])('a %s store works under a publication of all tables', async (age) => {
  const db = providedDatabase();
  if (age === 'released') db.restoreRelease();
  db.asAdmin('CREATE PUBLICATION everything FOR ALL TABLES');
  await (age === 'released' ? expectReleasedStore : withOneItem)(db.owner.root());
  const keyless = `SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind = 'r'
    AND NOT EXISTS (SELECT FROM pg_index WHERE indisprimary AND indrelid = pg_class.oid)`;
  expect(db.asAdmin(keyless)).toBe('');
});

test('a key that the owner gave store_format does not stop the upgrade', async () => {
  const db = providedDatabase();
  db.restoreRelease();
  db.owner.run('ALTER TABLE store_format ADD PRIMARY KEY (version)');
  expect(await refusal(db.owner)).toBe('It opened');
});

test('a role that may only read, or whose transactions are read-only, reads', async () => {
  const db = providedDatabase();
  const root = await withOneItem(db.owner.root());
  const reader = db.role('reader');
  expect(await refusal(reader)).toContain('SELECT ON ALL TABLES');
  db.owner.run(`GRANT SELECT ON ALL TABLES IN SCHEMA public TO ${reader.name}`);
  db.owner.run(`ALTER ROLE ${db.owner.name} SET default_transaction_read_only = on`);
  await expectOnlyReading(root);
  await expectOnlyReading(Object.assign(root, { databaseUrl: reader.url }));
  await expectOnlyReading(Object.assign(dataRoot(), { databaseUrl: reader.url }));
});

test('a standby is read, and written once it is promoted', async () => {
  const server = await startPostgres();
  onTestFinished(server.remove);
  const root = await withOneItem(Object.assign(dataRoot(), { databaseUrl: server.url }));
  server.stop();
  writeFileSync(join(server.folder, 'data/standby.signal'), '');
  server.start();
  await expectOnlyReading(root);
  const storage = await openPostgres(server.url, 'host', 5000);
  onTestFinished(() => storage.close());
  expect(storage.readOnly).toBe(true);
  server.promote();
  await storage.write({ topic: 'more' }, (tx) => tx.addTopic('more'));
  expect(storage.readOnly).toBe(false);
});

test('a place where no store can be made is refused with the remedy', async () => {
  const db = providedDatabase();
  const guest = db.role('guest');
  const [grant] = /GRANT CREATE.*/.exec(await refusal(guest));
  db.owner.run(`${grant} CREATE TABLE topic (id int)`);
  expect(await refusal(guest)).toContain('Another program has a table of that name');
  guest.run(`ALTER ROLE ${guest.name} SET search_path = missing`);
  expect(await refusal(guest)).toMatch(/\(missing\).*CREATE SCHEMA/);
  expect(db.asAdmin("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")).toBe('topic');
});

test('a reader is told who can upgrade a released store', async () => {
  const db = providedDatabase();
  db.restoreRelease();
  const reader = db.role('reader', 'LOGIN IN ROLE pg_read_all_data');
  expect(await refusal(reader)).toContain(`Run any command once as ${db.owner.name}`);
});

test.each(['LATIN1', 'SQL_ASCII'])('a database in %s is refused before anything is made', async (encoding) => {
  const { owner } = providedDatabase(`ENCODING '${encoding}' LOCALE_PROVIDER libc TEMPLATE template0`);
  expect(await refusal(owner)).toMatch(new RegExp(`${encoding}.*CREATE DATABASE <name> ENCODING 'UTF8'`));
  expect(owner.run("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'")).toBe('0');
});

test('a password that a message has by chance leaves it as it is', async () => {
  const db = providedDatabase();
  await db.owner.root().open();
  for (const password of ['p', 'for', 'denied', 'permission'])
    expect(await refusal(db.role(password, 'LOGIN', password))).toContain(
      ': permission denied for table store_format.',
    );
});
