import { expect, test } from 'vitest';
import { feedOf } from '../helpers/feeds.js';
import { SOURCES, world } from '../helpers/root.js';

test('an id that is taken is a conflict', async () => {
  const w = await world({ a: feedOf('one') });
  await expect(w.store.sources.add('news', w.server.url('/a?new'), { id: 'a' })).rejects.toMatchObject({
    code: 'conflict',
  });
});

test("an untrusted address does not inherit a source's proxy", async () => {
  const w = await world({ a: feedOf('one') }, { settings: { allowed_networks: ['127.0.0.1'] } });
  w.root.setSources([{ ...w.sources[0], proxy: w.server.url('') }]);
  await expect(w.store.sources.replace('news', 'a', w.sources[0].url, { untrusted: true })).rejects.toThrow(
    'proxy',
  );
  expect(w.server.requests).toEqual([]);
});

test("the user's own replacement makes a plain feed, which may be private", async () => {
  const w = await world({ a: feedOf('one') });
  const instance_urls = [w.server.url('')];
  w.root.setSources([{ id: 'a', type: 'rsshub', route: '/gone', instance_urls, public_only: true }]);
  await w.store.sources.replace('news', 'a', w.sources[0].url);
  expect(w.root.json(SOURCES).sources[0].type).toBe('rss');
  expect((await w.refresh()).outcome).toBe('fetched');
});

test('replacing an address with itself heals the source, once it works again', async () => {
  const w = await world({ a: 500 }, { settings: { degraded_after: 1 } });
  await w.refresh();
  w.serve('a', feedOf('one'));
  expect((await w.store.sources.replace('news', 'a', w.sources[0].url)).source.status).toBe('ok');
});

test('a removed source cannot be reset', async () => {
  const { store } = await world({ a: feedOf('one') });
  await store.sources.remove('news', 'a');
  await expect(store.sources.reset('news', 'a')).rejects.toMatchObject({ code: 'not_found' });
});

test('a disabled source is left out of the OPML', async () => {
  const { store } = await world({ on: feedOf('one'), off: feedOf('two') });
  await store.sources.disable('news', 'off');
  expect((await store.opml.export('news')).opml.match(/text="\w+"/g)).toEqual(['text="on"']);
});
