import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { dataRoot, HEALTH, HOUR, LATEST, START, testClock } from '../helpers/root.js';

const items = [{ title: 'Found' }];

async function adopting(sources = [], options = {}) {
  const root = dataRoot(sources);
  const store = await root.open({ clock: testClock(), ...options });
  /** Skrya writes its file, last changed an hour ago, and the store exports. */
  async function adopt(content) {
    utimesSync(root.write(LATEST, content), new Date(START - HOUR), new Date(START - HOUR));
    const { warnings } = await store.export();
    return { warnings, events: (await store.events('news')).events };
  }
  return { root, adopt };
}

test.each([
  ['no time counts from when it was written', undefined, '2026-05-17T07:00:00Z'],
  ['a time in the future counts from now', '2030-01-01T00:00:00Z', '2026-05-17T08:00:00Z'],
])('a file with %s', async (_, retrieved_at, first_seen_at) => {
  const { adopt } = await adopting();
  expect((await adopt({ retrieved_at, items })).events).toMatchObject([{ first_seen_at }]);
});

test('the same file again, or one with no items, makes no generation', async () => {
  const { adopt } = await adopting();
  for (const content of [{ items }, { items }, { items: [] }])
    expect((await adopt(content)).events).toMatchObject([{ title: 'Found', generation: 1 }]);
});

test('a file in the layout that is being written brings no warning', async () => {
  const { adopt } = await adopting([], { settings: { ingest_format: 'v1' } });
  expect((await adopt({ items })).warnings).toEqual([]);
});

test("a later success in Skrya's own source-health.json does not turn its results into history", async () => {
  const { root, adopt } = await adopting([{ id: 'web', type: 'runtime-retrieval' }]);
  root.write(HEALTH, { sources: { web: { generation: 3, last_success_at: '2026-05-17T07:00:05Z' } } });
  expect((await adopt({ items })).events).toMatchObject([{ source_id: 'web', generation: 4 }]);
});

test('the results are flushed to disk, since their file is about to be replaced', async () => {
  const { root, adopt } = await adopting();
  const db = root.database().exec(`CREATE TABLE modes (synchronous);
    CREATE TRIGGER mode AFTER INSERT ON source_item
    BEGIN INSERT INTO modes SELECT synchronous FROM pragma_synchronous; END`);
  await adopt({ items });
  const FULL = 2;
  expect(db.prepare('SELECT * FROM modes').pluck().all()).toEqual([FULL]);
});

test('two unreadable files of the same second are both kept', async () => {
  const { root, adopt } = await adopting();
  await adopt('first');
  await adopt('second');
  const kept = root.list('runs/news/ingest').filter((name) => name.includes('.kept-'));
  expect(kept.map((name) => root.text(`runs/news/ingest/${name}`)).sort()).toEqual(['first', 'second']);
});
