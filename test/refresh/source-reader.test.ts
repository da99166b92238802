import { describe, expect, test } from 'vitest';
import { feedOf } from '../helpers/feeds.js';
import { dataRoot, HOUR, START, world } from '../helpers/root.js';
import { gate, reply } from '../helpers/server.js';

const FEED = feedOf('one', 'two');
const errorKinds = async (store, options = {}) =>
  (await store.refresh(options)).results.map((result) => result.error_kind);

describe('sources with one address', () => {
  const twins = (w, ...keys) =>
    w.root.setSources(keys.map((own, id) => ({ id, url: w.server.url('/a'), ...own })));

  test('each keep their own max_bytes', async () => {
    const w = await world({ a: FEED });
    twins(w, { max_bytes: 100 }, {}, { max_bytes: 100 });
    expect([await errorKinds(w.store), w.server.count('/a')]).toEqual([['too_large', null, 'too_large'], 1]);
  });

  test('each keep their own timeout_ms', async () => {
    const slow = gate();
    const answer = () => w.server.seen('/a').then(() => slow.open(FEED));
    const w = await world({ a: slow }, { onProgress: ({ done }) => done === 1 && answer() });
    twins(w, { timeout_ms: 50 }, { timeout_ms: 600_000 });
    expect(await errorKinds(w.store)).toEqual(['timeout', null]);
  });

  test("do not get a 304 to another's validator", async () => {
    const w = await world({
      a: (request, response) =>
        response.writeHead(request.headers['if-none-match'] ? 304 : 200, { etag: '"1"' }).end(FEED),
    });
    twins(w, {});
    await w.refresh();
    twins(w, {}, {});
    expect((await w.store.refresh({ force: true })).results).toMatchObject([
      { outcome: 'not_modified' },
      { outcome: 'fetched', new: 2 },
    ]);
  });

  test('do not share a private answer with one that is public_only', async () => {
    const w = await world({ a: FEED });
    twins(w, {}, { public_only: true });
    expect(await errorKinds(w.store)).toEqual([null, 'refused']);
  });
});

test('a feed that was cut short is asked for in full next time', async () => {
  const w = await world({ a: reply(200, { etag: '"1"' }, FEED.slice(0, -60)) });
  expect((await w.force(2)).outcome).toBe('fetched');
  expect(w.server.requests[1].headers['if-none-match']).toBeUndefined();
});

test('a 304 without Cache-Control keeps the max-age of the last answer', async () => {
  const w = await world({ a: reply(200, { etag: '"1"', 'cache-control': 'max-age=7200' }, FEED) });
  await w.refresh();
  w.serve('a', 304);
  expect(Date.parse((await w.force()).next_fetch_at) - START).toBe(2 * HOUR);
});

test('a page that is no feed is logged with its HTTP status', async () => {
  const w = await world({ a: '<html></html>' });
  await w.refresh();
  expect((await w.store.sources.history('news', 'a')).attempts).toMatchObject([
    { error_kind: 'not_a_feed', http_status: 200 },
  ]);
});

test('a permanent redirect that follows a temporary one is no move', async () => {
  const w = await world({ a: reply(302, { location: '/b' }) });
  w.serve('b', reply(301, { location: '/c' }));
  w.serve('c', FEED);
  expect([(await w.refresh()).outcome, (await w.status()).warnings]).toEqual(['fetched', []]);
});

test('a local feed must be a regular file within max_bytes', async () => {
  const root = dataRoot([
    { id: 'folder', url: 'feeds' },
    { id: 'large', url: 'feeds/feed.xml', max_bytes: 100 },
  ]);
  root.write('topics/news/feeds/feed.xml', FEED);
  expect(await errorKinds(await root.open())).toEqual(['not_a_feed', 'too_large']);
});

describe('an adapter', () => {
  test('fails with no items unless that is allowed, and with too many', async () => {
    const root = dataRoot([
      { id: 'none', type: 'own', count: 0 },
      { id: 'allowed', type: 'own', count: 0, allow_empty: true },
      { id: 'many', type: 'own', count: 50_001 },
    ]);
    const own = ({ source }) => Array(source.count).fill({ title: 'One' });
    expect(await errorKinds(await root.open({ adapters: { own } }))).toEqual(['empty', null, 'too_large']);
  });

  test('that changes its entry gets a clean one next time', async () => {
    const own = ({ source }) => [{ title: source.queries.pop() }];
    const root = dataRoot([{ id: 'a', type: 'own', queries: ['agents'] }]);
    const store = await root.open({ adapters: { own } });
    await store.refresh();
    expect(await errorKinds(store, { force: true })).toEqual([null]);
  });
});
