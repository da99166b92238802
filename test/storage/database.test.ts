import { existsSync, readFileSync, renameSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { drizzle } from 'drizzle-orm/better-sqlite3';
import { expect, test } from 'vitest';
import { latestItem, sourceHealth } from '../../src/index.js';
import { PROJECT, start } from '../helpers/command.js';
import { feedOf } from '../helpers/feeds.js';
import { ARCHIVES, dataRoot, world } from '../helpers/root.js';
import { hang } from '../helpers/server.js';

test.each([
  [
    'a newer database',
    'PRAGMA application_id = 1397445209; PRAGMA user_version = 999; CREATE TABLE future (a)',
    'newer',
  ],
  ["another program's database", 'CREATE TABLE notes (a)', 'not a skrya-store database'],
  ['a file that is no database', null, 'not a skrya-store database'],
])('%s is refused untouched', async (_, statements, words) => {
  const root = dataRoot();
  if (statements) new Sqlite(root.file('store.sqlite')).exec(statements).close();
  else root.write('store.sqlite', 'my notes '.repeat(200));
  const before = readFileSync(root.file('store.sqlite'));
  await expect(root.open()).rejects.toMatchObject({ code: 'storage', message: expect.stringContaining(words) });
  expect(readFileSync(root.file('store.sqlite'))).toEqual(before);
  expect(root.list('.')).toEqual(['store.sqlite']);
});

test('the exported Drizzle tables read the database, which is in WAL mode', async () => {
  const w = await world({ a: feedOf('one') });
  w.clock.now = Date.now();
  await w.refresh();
  const db = w.root.database();
  expect(db.pragma('journal_mode', { simple: true })).toBe('wal');
  expect(drizzle(db).select().from(sourceHealth).all()).toMatchObject([
    { source_id: 'news/a', status: 'ok', freshness: 'fresh' },
  ]);
  expect(drizzle(db).select().from(latestItem).all()).toMatchObject([
    { topic_id: 'news', rank: 1, source_name: 'a' },
  ]);
});

test('sql runs one query that reads, and nothing else', async () => {
  const w = await world({ a: feedOf('one') });
  expect(await w.store.sql('SELECT source_id, ? AS given FROM source', ['x'])).toEqual([
    { source_id: 'news/a', given: 'x' },
  ]);
  const copy = w.root.file('copy.sqlite');
  for (const query of [
    'DELETE FROM source RETURNING *',
    'SELECT 1; DROP TABLE source',
    `VACUUM INTO '${copy}'`,
    `ATTACH '${copy}' AS x`,
    'PRAGMA user_version = 9',
    'SELEC',
  ]) {
    await expect(w.store.sql(query)).rejects.toMatchObject({ code: 'invalid_input' });
  }
  expect(existsSync(copy)).toBe(false);
});

test('a backup is one snapshot, though another connection commits between all its steps', async () => {
  const w = await world({ a: feedOf(...Array(5000).keys()) });
  await w.refresh();
  const db = w.root.database();
  db.exec('CREATE TABLE commits (n)');
  const file = w.root.file('copy.sqlite');
  let copying = true;
  const backup = w.store.backup(file).finally(() => {
    copying = false;
  });
  let duringCopy = 0;
  // Without a snapshot each commit would restart the copy, which could end only once these had stopped.
  while (copying && duringCopy < 2000) {
    db.exec('INSERT INTO commits VALUES (1)');
    if (w.root.list('.').some((name) => name.endsWith('.tmp'))) duringCopy++;
    await nextTurn();
  }
  await backup;
  const commitsIn = (database) => database.prepare('SELECT count(*) FROM commits').pluck().get();
  const copy = new Sqlite(file, { readonly: true });
  expect(duringCopy).toBeGreaterThan(2);
  expect(commitsIn(copy)).toBeLessThanOrEqual(commitsIn(db) - duringCopy + 1);
  expect(copy.pragma('integrity_check', { simple: true })).toBe('ok');
  copy.close();
});

test('a backup replaces only an earlier backup, and restores', async () => {
  const w = await world({ a: feedOf('one', 'two') });
  await w.refresh();
  const file = w.root.file('backups/copy.sqlite');
  await w.store.backup(file);
  await w.store.ingest('news', { data: { items: [{ title: 'Pushed since' }] } });
  await w.store.backup(file);
  for (const taken of ['store.sqlite', 'topics/news/sources.json', 'topics']) {
    await expect(w.store.backup(w.root.file(taken))).rejects.toMatchObject({ code: 'conflict' });
  }

  const wrongRoot = await dataRoot().open();
  await expect(wrongRoot.backup(file)).rejects.toThrow('another store');
  expect((await wrongRoot.status()).healthy).toBe(false);

  const restored = dataRoot(w.sources);
  renameSync(file, restored.file('store.sqlite'));
  const store = await restored.open({ clock: w.clock });
  expect(await store.sql('PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]);
  expect((await store.events('news')).events).toEqual((await w.store.events('news')).events);
});

test('the library prints nothing, sets nothing global, and leaves no handle open', async () => {
  const w = await world({ a: feedOf('one'), hung: hang });
  const program = `
    import { openStore } from './dist/index.js';
    const listeners = () => String(process.eventNames());
    const before = listeners();
    let onFetched;
    const fetched = new Promise((resolve) => { onFetched = resolve; });
    const store = await openStore({ dataRoot: ${JSON.stringify(w.root.path)}, onProgress: () => { onFetched(); throw new Error('ignored'); } });
    await store.startScheduler();
    await fetched;
    await store.close();
    await new Promise(setImmediate);
    await new Promise(setImmediate);
    const closed = await store.status().catch((error) => error.code);
    console.log(JSON.stringify([process.getActiveResourcesInfo().filter((name) => name !== 'PipeWrap'), listeners() === before, closed]));`;
  const { stdout, stderr, code } = await start(process.execPath, ['--input-type=module', '-e', program], {
    cwd: PROJECT,
  }).done;
  expect({ stdout, stderr, code }).toEqual({ stdout: '[[],true,"aborted"]\n', stderr: '', code: 0 });
  expect(
    w.root.database().prepare('SELECT count(refresh_owner) + sum(error_count) FROM source').pluck().get(),
  ).toBe(0);
});

test('pushes, digests and imports are committed with a flush to disk, and fetches without', async () => {
  const w = await world({ a: feedOf('one') });
  const db = w.root.database();
  db.exec('CREATE TABLE modes (written, synchronous)');
  for (const table of ['fetch_log', 'digest', 'imported_file']) {
    db.exec(`CREATE TRIGGER ${table}_mode AFTER INSERT ON ${table}
      BEGIN INSERT INTO modes SELECT '${table}', synchronous FROM pragma_synchronous; END`);
  }
  const items = [{ title: 'Pushed' }];
  await w.store.ingest('news', { data: { items } });
  await w.store.digests.record('news', []);
  w.root.write(`${ARCHIVES}/old.json`, { items });
  await w.store.import();
  await w.refresh();
  const [NORMAL, FULL] = [1, 2];
  expect(db.prepare('SELECT * FROM modes').raw().all()).toEqual([
    ['fetch_log', FULL],
    ['digest', FULL],
    ['imported_file', FULL],
    ['fetch_log', NORMAL],
  ]);
});

test("a store's own writes never find the database locked", async () => {
  const w = await world({}, { busyTimeoutMs: 0 });
  const results = await Promise.all([1, 2, 3].map(() => w.store.digests.record('news', [])));
  expect(new Set(results.map(({ id }) => id)).size).toBe(3);
});
