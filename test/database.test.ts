import { existsSync, readFileSync, renameSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { drizzle } from 'drizzle-orm/better-sqlite3';
import { expect, test } from 'vitest';
import { latestItem, sourceHealth } from '../src/index.js';
import { PROJECT, start } from './helpers/command.js';
import { feedOf } from './helpers/feeds.js';
import { dataRoot, world } from './helpers/root.js';
import { hang } from './helpers/server.js';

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

test('a backup made while another store writes is whole, and restores', async () => {
  const w = await world({ a: feedOf(...Array(3000).keys()) });
  await w.refresh();
  const writer = await w.root.open({ clock: w.clock });
  const file = w.root.file('backups/copy.sqlite');
  await Promise.all([
    w.store.backup(file),
    ...[1, 2, 3].map((n) => writer.ingest('news', { data: { items: [{ title: `Push ${n}` }] } })),
  ]);
  await w.store.backup(file);
  for (const taken of ['store.sqlite', 'topics/news/sources.json', 'topics']) {
    await expect(w.store.backup(w.root.file(taken))).rejects.toMatchObject({ code: 'conflict' });
  }

  const wrongRoot = await dataRoot().open();
  await expect(wrongRoot.backup(file)).rejects.toThrow('no topics');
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
