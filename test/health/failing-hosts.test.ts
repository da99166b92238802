import { expect, test } from 'vitest';
import { feedOf } from '../helpers/feeds.js';
import { dataRoot } from '../helpers/root.js';
import { feedServer } from '../helpers/server.js';

test.each([
  ['works through its mirror', 503, feedOf('one'), 4],
  ['fails there too', 503, 503, 5],
  ['fails otherwise', 404, 404, 4],
  ['works on the host itself', feedOf('one'), 503, null],
])('four sources fail on a host, and a fifth that lists it %s', async (_, onHost, onMirror, named) => {
  const host = await feedServer({ '/a': 503, '/b': 503, '/c': 503, '/d': 503, '/e': onHost });
  const mirror = await feedServer({ '/e': onMirror });
  const source = (id, ...servers) => ({
    id,
    type: 'rsshub',
    route: `/${id}`,
    instance_urls: servers.map((it) => it.url('')),
  });
  const store = await dataRoot([...[...'abcd'].map((id) => source(id, host)), source('e', host, mirror)]).open();
  await store.refresh();
  const { markdown } = await store.report('news', { lang: 'en' });
  expect(/All \d.*? fail/.exec(markdown)?.[0] ?? null).toBe(
    named && `All ${named} sources on 127.0.0.1:${host.port} fail`,
  );
});
