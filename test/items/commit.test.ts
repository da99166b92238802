import { expect, test } from 'vitest';
import { feedOf, rss, story } from '../helpers/feeds.js';
import { ARCHIVES, world } from '../helpers/root.js';

const changed = async (w, options = {}) =>
  (await w.store.changes('news', options)).events.map(({ title }) => title);

test('an edit goes to the fetched item, though an imported one has its link too', async () => {
  const link = 'https://news.example/one';
  const w = await world({ a: rss([{ title: 'Fetched', link }]) });
  await w.refresh();
  const [{ item_id }] = (await w.store.events('news')).events;
  w.root.write(`${ARCHIVES}/old.json`, { events: [{ source_id: 'a', title: 'Imported', url: link }] });
  await w.store.import();
  w.serve('a', rss([{ title: 'Edited', link }]));
  await w.force();
  expect((await w.store.events('news')).events).toMatchObject([{ title: 'Edited', item_id }]);
});

test('an imported item reaches a follower when it turns up in the feed', async () => {
  const { title, link, text } = story('one');
  const w = await world({ a: feedOf('one') });
  w.root.write(`${ARCHIVES}/old.json`, { events: [{ source_id: 'a', title, url: link, description: text }] });
  await w.store.import();
  const { cursor } = await w.store.changes('news');
  expect((await w.refresh()).new).toBe(0);
  expect(await changed(w, { after: cursor })).toEqual([title]);
});

test("a feed's first undated items rank as old even after an import, and a first push as news", async () => {
  const w = await world({ a: feedOf('one') });
  w.root.write(`${ARCHIVES}/old.json`, { events: [{ source_id: 'a', title: 'Imported' }] });
  await w.store.import();
  await w.refresh();
  await w.store.ingest('news', { data: { items: [{ title: 'Pushed' }] } });
  const [first, second] = (await w.store.digests.rank('news')).events;
  expect(first.title).toBe('Pushed');
  expect(first.score).toBeGreaterThan(10 * second.score);
});

test('a page of changes is filled from its own topic, and the last says that there are no more', async () => {
  const w = await world({ a: feedOf('one', 'two') });
  w.root.setSources([], 'other');
  await w.store.ingest('other', { data: { items: [{ title: 'Elsewhere' }] } });
  await w.refresh();
  expect(await w.store.changes('news', { limit: 2 })).toMatchObject({ events: [{}, {}], has_more: false });
});
