// Needs the corpus of public feeds, which is not part of the project: FEED_CORPUS names its folder.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { contentHash, eventId } from '../../src/util/hashes.js';
import { command, PROJECT, start } from '../helpers/command.js';
import { dataRoot, HEALTH, LATEST } from '../helpers/root.js';
import { feedServer } from '../helpers/server.js';

const CORPUS = process.env.FEED_CORPUS;
if (!CORPUS) throw new Error('Set FEED_CORPUS to the folder that holds expected.json.');
const read = (name) => readFileSync(join(CORPUS, name));
const EXPECTED = Object.entries(JSON.parse(read('expected.json')));

async function served(withEncodings = true) {
  const server = await feedServer(Object.fromEntries(EXPECTED.map(([name]) => [`/${name}`, read(name)])));
  return dataRoot(
    EXPECTED.map(([id, { needs_encoding }]) => ({
      id,
      url: server.url(`/${id}`),
      encoding: withEncodings ? needs_encoding : null,
    })),
  );
}

test('the hash vectors', () => {
  const vectors = JSON.parse(read('../hash-vectors.json'));
  expect(
    vectors.map((it) => ({
      ...it,
      event_id: eventId(it.source_id, it.title, it.url),
      content_hash: contentHash(it.title, it.description),
    })),
  ).toEqual(vectors);
});

test('every file goes through the built command into the database and both exports', async () => {
  const root = await served();
  expect(await command(root, 'refresh')).toMatchObject({ code: 0, stderr: '' });
  const itemsOf = root.database().prepare('SELECT * FROM latest_item WHERE source_id = ? ORDER BY rank');
  const [{ sources }, { events }] = [root.json(HEALTH), root.json(LATEST)];
  for (const [name, { entries, distinct = entries, first }] of EXPECTED) {
    const items = itemsOf.all(`news/${name}`);
    // The expected values list exact twins separately, and the store keeps one.
    const firstDistinct =
      distinct < entries ? [...new Set(first.map((it) => JSON.stringify(it)))].map((it) => JSON.parse(it)) : first;
    expect
      .soft({ name, count: items.length, first: items.slice(0, firstDistinct.length) })
      .toMatchObject({ name, count: distinct, first: firstDistinct });
    expect.soft([name, sources[name].item_count, sources[name].warnings]).toEqual([name, distinct, []]);
    expect.soft(events.find(({ source_id }) => source_id === name).title).toBe(items[0].title);
  }
  expect(await start('python3', [`${PROJECT}examples/read_exports.py`, root.path, 'news']).done).toMatchObject({
    code: 0,
    stderr: '',
  });
});

test('a file that needs an encoding is garbled without one, and a second reading finds nothing new', async () => {
  const root = await served(false);
  const store = await root.open();
  await store.refresh();
  const garbled = (await store.status()).sources.filter(({ warnings }) => warnings.length > 0);
  expect(garbled).toMatchObject(
    EXPECTED.filter(([, it]) => it.needs_encoding).map(([source_id]) => ({
      source_id,
      warnings: [{ kind: 'garbled' }],
    })),
  );
  root.setSources(root.json('topics/news/sources.json').sources.map((source) => ({ ...source, max_items: 9999 })));
  expect(
    (await store.refresh()).results.filter((it) => it.outcome !== 'fetched' || it.new + it.updated > 0),
  ).toEqual([]);
});

test('the default order makes a varied briefing of recent stories', async () => {
  // Many of the files were captured on this day, and others hold years of back catalogue.
  // Those captured later are taken out below, as their news had not happened yet.
  const now = Date.parse('2020-04-07T00:00:00Z');
  const root = await served();
  const store = await root.open({ clock: () => now });
  await store.refresh();
  const later = await store.sql(
    "SELECT DISTINCT s.id FROM source s JOIN source_item USING (source_id) WHERE published_at > '2020-04-08'",
  );
  root.setSources(
    root.json('topics/news/sources.json').sources.filter(({ id }) => !later.some((it) => it.id === id)),
  );
  const { events } = await store.digests.rank('news');
  expect((await store.status()).sources.length).toBeGreaterThanOrEqual(60);
  expect(new Set(events.map(({ source_id }) => source_id)).size).toBeGreaterThanOrEqual(5);
  expect(events.filter(({ published_at }) => !(published_at > '2020-03-30'))).toEqual([]);
});
