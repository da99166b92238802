import { copyFileSync, cpSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { copyStore } from '../../src/index.js';
import { desk, manyStories, storiesIn } from '../deliveries/desk.js';
import { newsroom } from '../helpers/briefing.js';
import { command, PROJECT } from '../helpers/command.js';
import { vectorOf } from '../helpers/model.js';
import { dataRoot, HOUR } from '../helpers/root.js';
import { psql } from './server.mjs';

const answersOf = async (store) => [
  await store.events('news'),
  await store.health('news'),
  await store.digests.rank('news'),
  await store.digests.show('news'),
  await store.changes('news'),
  await store.search('芯片'),
  await store.sources.history('news', 'a'),
];

test('a briefing that is halfway out moves with the store, and back', async () => {
  const d = await desk({ a: manyStories(30) }, { format: 'wecom', limit: 30 }, { databaseUrl: '' });
  d.hook.fault = (n) => (n === 2 ? [500, ''] : undefined);
  await d.send();
  await d.store.close();
  await copyStore({ dataRoot: d.root.path, to: d.root.databaseUrl });
  const moved = await d.root.open({ clock: d.clock });
  const restored = dataRoot();
  for (const name of ['topics', 'store.json']) cpSync(d.root.file(name), restored.file(name), { recursive: true });
  copyFileSync((await moved.backup(d.root.file('backup.sqlite'))).file, restored.file('store.sqlite'));
  const store = await restored.open({ clock: d.clock, databaseUrl: '' });
  await store.digests.send('news', { to: 'morning' });
  expect(storiesIn(d.hook.got).sort((a, b) => a - b)).toEqual([...Array(30).keys()]);
});

test('a store goes into PostgreSQL and back out as a backup, and gives the same answers', async () => {
  const w = await newsroom(
    { a: ['Ferry strike ends', '芯片出口新规'], b: ['Bitcoin climbs'] },
    { databaseUrl: '' },
  );
  await w.store.rules.add('news', 'bitcoin', { action: 'mute' });
  await w.deliver();
  await w.publish(HOUR, { a: ['Ferry strike ends', 'Harbour reopens'] });
  const before = await answersOf(w.store);
  await w.store.close();
  const bytes = readFileSync(w.root.file('store.sqlite'));

  // A look at the empty database does not fill it.
  await command(w.root, ['sql', 'SELECT 1']);
  for (const copied of [true, false])
    expect((await command(w.root, ['copy', '--to', w.root.databaseUrl, '--json'])).json()).toMatchObject({
      copied,
      rows: { source_item: 4 },
    });
  expect(readFileSync(w.root.file('store.sqlite')).equals(bytes)).toBe(true);
  const other = Object.assign(dataRoot(), { databaseUrl: w.root.databaseUrl });
  const moved = await other.open({ clock: w.clock });
  const withoutRoot = (answers) => JSON.parse(JSON.stringify(answers).replace(/skrya-test-\w+/g, ''));
  expect(withoutRoot(await answersOf(moved))).toEqual(withoutRoot(before));

  const restored = dataRoot();
  cpSync(w.root.file('topics'), restored.file('topics'), { recursive: true });
  copyFileSync((await moved.backup(other.file('backup.sqlite'))).file, restored.file('store.sqlite'));
  expect(withoutRoot(await answersOf(await restored.open({ clock: w.clock, databaseUrl: '' })))).toEqual(
    withoutRoot(before),
  );

  await moved.ingest('news', { data: { items: [{ title: 'After the move' }] } });
  const { events } = await moved.changes('news', { after: before[4].cursor });
  expect(events).toMatchObject([{ title: 'After the move' }]);
  await moved.digests.record('news', [events[0].event_id]);
  await expect(copyStore({ dataRoot: w.root.path, to: w.root.databaseUrl })).rejects.toMatchObject({
    code: 'conflict',
  });
});

test('a copy that breaks off leaves nothing, and a file of an earlier format stays in it', async () => {
  const root = dataRoot();
  await root.open();
  const bytes = gunzipSync(readFileSync(`${PROJECT}test/fixtures/format-2.sqlite.gz`));
  root.write('store.sqlite', bytes);
  const copy = () => copyStore({ dataRoot: root.path, to: root.databaseUrl });
  psql(root.databaseUrl, 'ALTER TABLE digest ADD CONSTRAINT breaks CHECK (false)');
  await expect(copy()).rejects.toMatchObject({ code: 'storage' });
  expect(psql(root.databaseUrl, 'SELECT count(*) FROM source')).toBe('0');
  psql(root.databaseUrl, 'ALTER TABLE digest DROP CONSTRAINT breaks');
  expect((await copy()).rows.source_item).toBeGreaterThan(0);
  expect(readFileSync(root.file('store.sqlite')).equals(bytes)).toBe(true);
});

test('vectors go into PostgreSQL with their store', async () => {
  const embeddings = { model: 'own', embed: (texts) => texts.map((text) => vectorOf(text)) };
  const w = await newsroom({ a: ['Harbour reopens', 'Ferry strike ends'] }, { databaseUrl: '', embeddings });
  await w.store.close();
  await copyStore({ dataRoot: w.root.path, to: w.root.databaseUrl });
  const { events } = await (await w.root.open({ embeddings })).search('渡轮', { meaning: true });
  expect(events.map(({ title }) => title)).toEqual(['Ferry strike ends', 'Harbour reopens']);
});
