import { afterEach, expect, test, vi } from 'vitest';
import { feedOf, rss, story } from '../helpers/feeds.js';
import { dataRoot, SOURCES } from '../helpers/root.js';
import { feedServer, reply } from '../helpers/server.js';

afterEach(() => vi.unstubAllEnvs());

const FEED = feedOf('one');
const VARIABLE = `\${SKRYA_SECRET_T}`;
const outlines = (...urls) => Buffer.from(urls.map((url) => `<outline xmlUrl="${url}"/>`).join(''));

/** A source at `typed`, whose `/old` leads to `target`. `HOST` stands for the server. */
async function moved(typed, target, secret = 'abc') {
  const server = await feedServer({ '/new': FEED, [`/new/${secret}`]: FEED });
  const fill = (text) => text.replace('HOST', `127.0.0.1:${server.port}`);
  vi.stubEnv('SKRYA_SECRET_T', fill(secret));
  server.routes['/old'] = reply(301, { location: fill(target) });
  const root = dataRoot([{ id: 'a', url: fill(typed) }]);
  root.write('store.json', { allowed_networks: ['127.0.0.0/8'] });
  const store = await root.open();
  await store.refresh();
  const [{ moved_to }] = (await store.status('news')).sources;
  return { server, root, fill, follow: () => store.sources.replace('news', 'a', moved_to, { untrusted: true }) };
}

test.each([
  ['http://HOST/old?token=abc', '/new?token=abc', 'http://HOST/new?token=abc', 'abc'],
  [`http://HOST/old?token=${VARIABLE}`, '/new?token=abc', `http://HOST/new?token=${VARIABLE}`, 'abc'],
  [`http://HOST/old?t=${VARIABLE}`, '/new?t=a%2fb%26c', `http://HOST/new?t=${VARIABLE}`, 'a/b&c'],
  [`http://HOST/old?t=${VARIABLE}`, '/new/hush-hush', `http://HOST/new/${VARIABLE}`, 'hush-hush'],
  ['http://me:password@HOST/old', '/new', 'http://me:password@HOST/new', 'abc'],
  [`http://me:${VARIABLE}@HOST/old`, 'http://HOST/new', `http://me:${VARIABLE}@HOST/new`, 'p@ss word'],
])('%s, moved to %s, becomes %s', async (typed, target, saved, secret) => {
  const { server, root, fill, follow } = await moved(typed, target, secret);
  await follow();
  expect(root.json(SOURCES).sources[0].url).toBe(fill(saved));
  expect(JSON.stringify(server.requests)).not.toContain('***');
});

test('a move does not spill a variable that holds the whole address', async () => {
  const { root, follow } = await moved(VARIABLE, '/new?token=abc', 'http://HOST/old?token=abc');
  await expect(follow()).rejects.toThrow('SKRYA_SECRET_T');
  expect(root.json(SOURCES).sources[0].url).toBe(VARIABLE);
});

test('a masked move that no longer holds is refused', async () => {
  const { server, follow } = await moved('http://HOST/old?token=abc', '/new?token=abc');
  server.routes['/old'] = reply(301, { location: '/new/abc' });
  await expect(follow()).rejects.toThrow('does not lead to');
});

test('selectors can be repaired with the address as it is shown', async () => {
  const server = await feedServer({ '/p': '<ul><li><a href="/1">One</a></ul>' });
  const url = server.url('/p?token=abc');
  const root = dataRoot([{ id: 'a', type: 'html', url, items: '.gone' }]);
  const store = await root.open();
  await store.refresh();
  const [shown] = (await store.status('news')).sources;
  expect(shown.advice).not.toContain('***');
  await store.sources.replace('news', 'a', shown.url, { items: 'li' });
  expect(root.json(SOURCES).sources[0]).toMatchObject({ url, items: 'li' });
});

test.each(['HOST/f?token=***', '***@HOST/f', 'me:***@HOST/f', 'HOST/***/f', 'HOST/f?t=%2A%2A%2A'])(
  'the masked address %s is neither sent nor written',
  async (form) => {
    const server = await feedServer({ '/f': FEED });
    const url = `http://${form.replace('HOST', `127.0.0.1:${server.port}`)}`;
    const root = dataRoot([{ id: 'a', url: server.url('/a') }]);
    const { sources, opml } = await root.open();
    await expect(sources.add('news', url)).rejects.toThrow('in place of a secret');
    await expect(sources.replace('news', 'a', url)).rejects.toThrow('in place of a secret');
    await expect(sources.preview(url)).rejects.toThrow('in place of a secret');
    expect(await opml.import('news', outlines(url))).toMatchObject({ added: [], skipped: [{}] });
    expect([server.requests, root.json(SOURCES).sources.length]).toEqual([[], 1]);
  },
);

test('a mask in sources.json is a mistake, and stars in a search are not', async () => {
  const server = await feedServer({ '/f': FEED });
  const url = server.url('/f');
  const root = dataRoot([
    { id: 'a', url: `${url}?token=***` },
    { id: 'b', url, headers: { Authorization: 'Bearer ***' } },
    { id: 'c', url, proxy: `http://***@127.0.0.1:${server.port}` },
    { id: 'd', type: 'rsshub', route: '/f?key=***', instance: server.url('') },
    { id: 'e', url: `${url}?q=f***` },
  ]);
  const { problems } = await (await root.open()).refresh();
  expect(problems.map(({ field }) => field)).toEqual(['url', 'headers.Authorization', 'proxy', 'route']);
  expect(server.requests.map((it) => it.url)).toEqual(['/f?q=f***']);
});

test('an OPML export has no mask, and importing it back adds nothing', async () => {
  vi.stubEnv('SKRYA_SECRET_T', 'hush-hush');
  const store = await dataRoot([
    { id: 'a', url: `https://a.example/${VARIABLE}/feed` },
    { id: 'b', url: 'https://me:password@b.example/feed?token=abc' },
    { id: 'c', type: 'rsshub', route: '/hot', instance: 'https://c.example' },
  ]).open();
  const { opml, warnings } = await store.opml.export('news');
  expect(opml).not.toMatch(/\*\*\*|hush/);
  expect(warnings).toContainEqual(expect.stringContaining('"a" was left out'));
  expect(await store.opml.import('news', Buffer.from(opml))).toMatchObject({ added: [], skipped: [{}, {}] });
});

test("an item's masked link is not fetched", async () => {
  const server = await feedServer();
  server.routes['/f'] = rss([story('one', { link: server.url('/1?token=hush-hush') })]);
  const store = await dataRoot([{ id: 'a', url: server.url('/f?token=hush-hush') }]).open();
  await store.refresh();
  const [{ event_id }] = (await store.events('news')).events;
  const { items } = await store.item('news', [event_id], { fetch: true });
  expect([items[0].article_error, server.count('/1')]).toEqual([expect.stringContaining('secret'), 0]);
});
