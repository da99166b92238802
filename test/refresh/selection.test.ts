import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { feedOf } from '../helpers/feeds.js';
import { dataRoot, LATEST, SOURCES, world } from '../helpers/root.js';

test('an unknown source is an error, unless a mistake in the file may hide it', async () => {
  const root = dataRoot([{ id: 'a', url: 'feed.xml', timeout_ms: 'long' }]);
  const store = await root.open();
  await expect(store.refresh({ source: 'b' })).rejects.toMatchObject({ code: 'not_found' });
  expect((await store.refresh({ source: 'a' })).problems).toMatchObject([{ field: 'timeout_ms' }]);
  root.write(SOURCES, '{');
  expect((await store.refresh({ source: 'b' })).problems).toHaveLength(1);
});

test('a refresh of one source exports only the topics that have it', async () => {
  const w = await world({ a: feedOf('one') });
  w.root.setSources([], 'other');
  await w.refresh({ source: 'a' });
  expect([LATEST, 'runs/other'].map((name) => existsSync(w.root.file(name)))).toEqual([true, false]);
});

test('a topic that is named twice is refreshed once', async () => {
  const w = await world({ a: feedOf('one') });
  w.root.write('topics/news/topic.json', { name: '新闻' });
  expect((await w.store.refresh({ topics: ['news', '新闻'] })).results).toMatchObject([{ outcome: 'fetched' }]);
});
