import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { inNumberedSnapshot, publishInOrder } from '../../src/exchange/export-order.js';
import { openSqlite } from '../../src/storage/sqlite/sqlite-storage.js';
import { feedOf, rss, story } from '../helpers/feeds.js';
import { ARCHIVES, DAY, dataRoot, HEALTH, HOUR, LATEST, ON_POSTGRES, START, world } from '../helpers/root.js';

const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const NOW = '2026-05-17T08:00:00Z';
const PRODUCER = { kind: 'store', name: 'skrya-store', persistent: true };

test('both files have their documented layout, with hashes that a consumer can check', async () => {
  const w = await world({ a: rss([story('one', { title: ' Big  NEWS ', date: START - HOUR })]) });
  await w.refresh();
  expect(w.root.json(HEALTH)).toMatchObject({
    interface_version: 'skrya.source-health.v1',
    updated_at: NOW,
    sources: {
      a: {
        status: 'ok',
        generation: 1,
        last_success_at: NOW,
        last_fetch_at: NOW,
        consecutive_failures: 0,
        last_error: null,
        last_error_at: null,
        item_count: 1,
      },
    },
  });
  expect(w.root.json(LATEST)).toEqual({
    interface_version: 'skrya.ingest.v2',
    topic_id: 'news',
    fetched_at: NOW,
    producer: PRODUCER,
    source_generations: { a: 1 },
    events: [
      {
        event_id: sha256('a:big news:https://news.example/one').slice(0, 12),
        content_hash: sha256('big news||all about one.').slice(0, 16),
        source_id: 'a',
        source_name: 'a',
        title: 'Big NEWS',
        description: 'All about one.',
        url: 'https://news.example/one',
        published_at: '2026-05-17T07:00:00Z',
        item_id: expect.any(String),
        generation: 1,
        first_seen_at: NOW,
      },
    ],
  });
});

test('the file holds just what `events` returns, in the order of sources.json and each event_id once', async () => {
  const odd = story('odd', { title: '"引号" \\ \u2028 🚀', link: undefined, guid: 'x' });
  const w = await world(
    { z: rss([odd, { ...odd, text: 'Same id' }, story('two')]), a: feedOf(...Array(600).keys()) },
    { settings: { degraded_after: 1 } },
  );
  await w.refresh();
  w.serve('z', 500);
  await w.force();
  await w.store.ingest('news', {
    data: { items: [{ title: 'Pushed', source_name: '新华社', 标签: ['一', { b: null }], notice: 'fake' }] },
  });
  const { problems, ...expected } = await w.store.events('news');
  expect(w.root.json(LATEST)).toStrictEqual(expected);
  expect(expected.events.map(({ source_id }) => source_id).join('')).toBe(`zz${'a'.repeat(600)}ingest`);
  expect([expected.events[0].notice, expected.events.at(-1).notice]).toEqual(['该源近期不稳定', undefined]);
});

test('the v1 and items layouts give Skrya what it needs', async () => {
  const w = await world({ a: rss([story('one'), { title: 'No  Text' }]) }, { keys: { name: 'A' } });
  w.root.write('store.json', { ingest_format: 'V1' });
  await w.refresh();
  const [one] = (await w.store.events('news')).events;
  const v1 = {
    id: one.event_id,
    title: one.title,
    url: one.url,
    source_name: 'A',
    published_at: null,
    fetched_at: NOW,
    summary: 'All about one.',
    content: 'All about one.',
  };
  expect(w.root.json(LATEST)).toEqual({
    interface_version: 'skrya.ingest.v1',
    topic_id: 'news',
    retrieved_at: NOW,
    producer: PRODUCER,
    items: [v1, expect.objectContaining({ summary: 'No Text' })],
  });

  await w.store.export({ format: 'items' });
  expect(w.root.json(LATEST)).toMatchObject({
    interface_version: 'skrya.ingest.v2',
    source_generations: { a: 1 },
    items: [
      {
        ...v1,
        source_id: 'a',
        generation: 1,
        event_id: sha256(`a|${one.url}`),
        content_hash: sha256(`${one.title}\x1fAll about one.\x1fAll about one.`),
      },
      { event_id: sha256('a|title:no text'), content_hash: sha256('No Text\x1fNo Text\x1f') },
    ],
  });
});

test('an archive is written when the set of events changes, and only our own newest ten are kept', async () => {
  const w = await world({ a: feedOf('one', 'two') });
  w.root.write(`${ARCHIVES}/20200101T000000Z.json`, {
    retrieved_at: '2020-01-01',
    producer: { name: 'other' },
    items: [{ producer: PRODUCER }],
  });
  await w.refresh();
  w.serve('a', feedOf('two', 'one'));
  await w.force();
  expect(w.root.list(ARCHIVES)).toEqual(['20200101T000000Z.json', '20260517T080000Z.json']);
  for (let n = 0; n < 14; n++) {
    w.serve('a', rss([story('one', { text: `Edit ${n}` })]));
    await w.force();
  }
  const [foreign, ...ours] = w.root.list(ARCHIVES);
  expect(foreign).toBe('20200101T000000Z.json');
  expect(ours.map((name) => w.root.json(`${ARCHIVES}/${name}`).events[0].description)).toEqual(
    [4, 5, 6, 7, 8, 9, 10, 11, 12, 13].map((n) => `Edit ${n}`),
  );
});

test('reordering the sources makes no archive', async () => {
  const w = await world({ a: feedOf('one'), b: feedOf('two') });
  await w.refresh();
  w.root.setSources(w.sources.toReversed());
  expect((await w.store.export()).exports).toMatchObject([{ events: 2, archive_file: null }]);
});

test('a topic that cannot be written keeps no other from being exported', async () => {
  const w = await world({ a: feedOf('one') });
  w.root.setSources(w.sources, 'blocked');
  w.root.write('runs/blocked', '');
  await expect(w.store.refresh({ topics: ['blocked', 'news'] })).rejects.toMatchObject({ code: 'storage' });
  expect(w.root.json(LATEST).events).toHaveLength(1);
});

test('results that Skrya writes during an export stay, and the next export takes them in', async () => {
  const root = dataRoot([]);
  const found = { items: [{ title: 'Found' }] };
  let meanwhile = () => {};
  // An export reads the clock after it has begun, which gives the test a moment inside it.
  const clock = () => {
    meanwhile();
    return START;
  };
  const store = await root.open({ clock });
  const underWay = root.database().prepare('SELECT 1 FROM topic WHERE started_export > published_export');
  meanwhile = () => void (underWay.get() && root.write(LATEST, found));
  await store.export();
  meanwhile = () => {};
  expect(root.json(LATEST)).toEqual(found);
  await store.export();
  expect(root.json(LATEST).events).toMatchObject([{ title: 'Found' }]);
});

test('archives dated in the future do not push out new ones', async () => {
  const w = await world({ a: feedOf('future') }, { settings: { keep_archives: 1 } });
  w.clock.advance(400 * DAY);
  await w.refresh();
  w.clock.now = START;
  w.serve('a', feedOf('present'));
  await w.refresh();
  expect(w.root.list(ARCHIVES)).toEqual(['20260517T080000Z.json']);
});

// It opens the SQLite file.
test.skipIf(ON_POSTGRES)('an older snapshot never replaces a newer one', async () => {
  const w = await world({ a: feedOf('one') });
  await w.refresh();
  const storage = await openSqlite(w.root.file('store.sqlite'), 1000);
  const begin = () => inNumberedSnapshot(storage, 'news', async (_, state) => state.started_export);
  const published = [];
  const publish = (number) =>
    publishInOrder(storage, 'news', number, () => {
      published.push(number);
      return { archived_hash: null };
    });
  const slow = await begin();
  await w.force();
  await publish(slow);
  const next = await begin();
  await publish(next);
  expect(published).toEqual([next]);
  await storage.close();
});

test('a refresh with nothing due repairs the files and clears leftovers', async () => {
  const w = await world({ a: feedOf('one') });
  await w.refresh();
  w.root.write(HEALTH, '{');
  w.root.write('runs/news/ingest/.latest-ingest.json.skrya-1.tmp', '{');
  expect((await w.refresh()).outcome).toBe('skipped');
  expect(w.root.json(HEALTH).sources.a.generation).toBe(1);
  expect(w.root.list('runs/news/ingest')).toEqual(['latest-ingest.json', 'normalized']);
});

test('many exports at once each take one number, and all end', async () => {
  const w = await world({ a: feedOf('one') });
  await w.refresh();
  await Promise.all(Array.from({ length: 30 }, () => w.store.export()));
  expect(await w.store.sql(`SELECT started_export FROM ${ON_POSTGRES ? 'host_topic' : 'topic'}`)).toEqual([
    { started_export: 31 },
  ]);
});
