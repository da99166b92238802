import { expect, test } from 'vitest';
import { feedOf } from '../helpers/feeds.js';
import { dataRoot, SOURCES, world } from '../helpers/root.js';
import { feedServer } from '../helpers/server.js';

async function afterRemoving(path) {
  const server = await feedServer({ '/a': feedOf('old'), '/b': feedOf('new') });
  const store = await dataRoot().open();
  const { source_id: id } = await store.sources.add('news', server.url(path));
  await store.refresh();
  await store.sources.remove('news', id);
  const add = (to, options = {}) => store.sources.add('news', server.url(to), options);
  return { server, store, id, add };
}

test.each([
  ['/a', '/b'],
  ['/a?key=rust', '/a?key=go'],
])('the id of a removed %s does not go to %s, but back to itself', async (first, second) => {
  const { store, id, add } = await afterRemoving(first);
  expect((await add(second)).source_id).not.toBe(id);
  expect((await store.events('news')).events).toEqual([]);
  expect((await add(first)).source_id).toBe(id);
});

test('OPML picks ids in the same way', async () => {
  const { server, store, id } = await afterRemoving('/a');
  const file = ['/b', '/a'].map((path) => `<outline xmlUrl="${server.url(path)}"/>`).join('');
  expect((await store.opml.import('news', Buffer.from(file))).added).toEqual([`${id}-2`, id]);
});

test("a removed source's id can be asked for, with a warning, and a pushed source's cannot", async () => {
  const { store, id, add } = await afterRemoving('/a');
  expect((await add('/b', { id })).warnings).toEqual([expect.stringContaining('removed source')]);
  await store.ingest('news', { source: 'feed-2', data: { items: [{ title: 'Pushed' }] } });
  await expect(add('/a', { id: 'feed-2' })).rejects.toMatchObject({ code: 'conflict' });
  expect((await add('/a')).source_id).toBe('feed-3');
});

test('an address that the topic has is refused, however it is spelled or found', async () => {
  const w = await world({ a: feedOf('one'), b: feedOf('two') });
  w.serve('page', '<html><link rel="alternate" type="application/rss+xml" href="/b">');
  const b = w.server.url('/b');
  for (const url of [b, `${b}#top`, b.replace('http', 'HTTP'), w.server.url('/page')]) {
    await expect(w.store.sources.replace('news', 'a', url)).rejects.toMatchObject({ code: 'conflict' });
    await expect(w.store.sources.add('news', url)).rejects.toMatchObject({ code: 'conflict' });
  }
  expect(w.root.json(SOURCES).sources).toEqual(w.sources);

  await w.store.sources.add('news', b, { id: 'twin' });
  expect(await w.store.sources.replace('news', 'twin', b)).toMatchObject({ source: { url: b } });
});
