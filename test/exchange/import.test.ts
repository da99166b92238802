import { expect, test } from 'vitest';
import { ARCHIVES, DAY, dataRoot, testClock } from '../helpers/root.js';

async function importing(sources = [], options = {}) {
  const [root, clock] = [dataRoot(sources), testClock()];
  const store = await root.open({ clock, ...options });
  const archive = (day, ...items) =>
    root.write(`${ARCHIVES}/${day}.json`, { retrieved_at: `2026-01-0${day}`, items });
  const stored = () => store.sql('SELECT title, description FROM source_item ORDER BY title');
  return { root, clock, store, archive, stored };
}

test('cleanup leaves an archive that has an unusable item', async () => {
  const { root, store, archive } = await importing([], { settings: { keep_archives: 1 } });
  archive(1, { title: 'One' }, 'unusable');
  archive(2, { title: 'Two' });
  archive(3, { title: 'Three' });
  await store.import();
  await store.prune();
  expect(root.list(ARCHIVES)).toEqual(['1.json', '3.json']);
});

test('a story that several archives summarize is stored once, in its last words', async () => {
  const { store, archive, stored } = await importing();
  const story = { title: 'One', url: 'https://web.example/one', published_at: '2026-01-01' };
  archive(1, { ...story, summary: 'Early' });
  archive(2, { ...story, summary: 'Late' });
  await store.import();
  expect(await stored()).toEqual([{ title: 'One', description: 'Late' }]);
});

test("each import's items are kept for their own 30 days", async () => {
  const { clock, store, archive, stored } = await importing();
  for (const day of [1, 2]) {
    archive(day, { title: `Day ${day}` });
    await store.import();
    clock.advance(20 * DAY);
  }
  await store.prune();
  expect(await stored()).toMatchObject([{ title: 'Day 2' }]);
});

test('a pushed source that happens to be named "imported" keeps its current events', async () => {
  const { store, archive } = await importing();
  await store.ingest('news', { source: 'imported', data: { items: [{ title: 'Pushed' }] } });
  archive(1, { title: 'Old' });
  await store.import();
  expect((await store.events('news')).events).toMatchObject([{ title: 'Pushed' }]);
});
