import { afterEach, expect, test, vi } from 'vitest';
import { feedOf } from '../helpers/feeds.js';
import { dataRoot, SOURCES } from '../helpers/root.js';
import { feedServer, pretendInternet } from '../helpers/server.js';

afterEach(() => vi.unstubAllEnvs());

const FEED = feedOf('one');
const pageFor = (href) => `<html><link rel="alternate" type="application/rss+xml" href="${href}">`;

test("a feed on another origin gets neither the page's login nor the source's headers", async () => {
  const other = await feedServer({ '/feed': FEED });
  const site = await feedServer({ '/': pageFor(other.url()) });
  const root = dataRoot([{ id: 'a', url: 'old.xml', headers: { 'x-key': 'hush-hush' } }]);
  await (await root.open()).sources.replace('news', 'a', `http://me:password@127.0.0.1:${site.port}/`);
  const privateHeaders = ({ requests }) =>
    ['authorization', 'x-key'].filter((name) => name in requests[0].headers);
  expect([privateHeaders(site), privateHeaders(other)]).toEqual([['authorization', 'x-key'], []]);
  expect(root.json(SOURCES).sources[0].url).toBe(other.url());
});

test('a public page cannot lead to a private address', async () => {
  const inside = await feedServer({ '/feed': FEED });
  const site = await feedServer({ '/': pageFor(inside.url()) });
  const store = await dataRoot().open(pretendInternet());
  await expect(store.sources.add('news', `http://public.example:${site.port}/`)).rejects.toMatchObject({
    code: 'bad_source',
  });
  expect(inside.requests).toEqual([]);
});

test("a page's link that names a secret is passed over", async () => {
  vi.stubEnv('SKRYA_SECRET_KEY', 'hush-hush');
  const site = await feedServer({ '/': pageFor(`/posts?k=\${SKRYA_SECRET_KEY}`), '/posts': FEED, '/feed': FEED });
  const root = dataRoot();
  await (await root.open()).sources.add('news', site.url('/'));
  expect(root.json(SOURCES).sources[0].url).toBe(site.url('/feed'));
});

test('no feed is looked for under an address that holds a secret', async () => {
  vi.stubEnv('SKRYA_SECRET_KEY', 'hush-hush');
  const site = await feedServer({ '/hush-hush/': pageFor('feed'), '/hush-hush/feed': FEED });
  const store = await dataRoot().open();
  await expect(store.sources.add('news', site.url(`/\${SKRYA_SECRET_KEY}/`))).rejects.toMatchObject({
    code: 'bad_source',
  });
  expect(site.requests).toHaveLength(1);
});
