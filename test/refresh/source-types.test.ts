import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { feedOf } from '../helpers/feeds.js';
import { dataRoot, LATEST, MINUTE, START, testClock } from '../helpers/root.js';
import { feedServer, hang, reply } from '../helpers/server.js';

test('rsshub takes the first instance that gives a usable feed, each with its own timeout and validators', async () => {
  const routes = [hang, '<html>Error</html>', reply(200, { etag: '"3"' }, feedOf('one'))];
  const instances = await Promise.all(routes.map((route) => feedServer({ '/zhihu/hot': route })));
  const instance_urls = instances.map((server) => server.url('/?key=access'));
  const store = await dataRoot([
    { id: 'z', type: 'rsshub', route: 'zhihu/hot', instance_urls, timeout_ms: 1000 },
  ]).open({ clock: testClock() });
  const [first] = (await store.refresh()).results;
  expect(first).toMatchObject({ outcome: 'fetched', new: 1 });
  expect(Date.parse(first.next_fetch_at) - START).toBe(10 * MINUTE);

  for (const server of instances) server.routes['/zhihu/hot'] = 503;
  expect((await store.refresh({ force: true })).results[0].error).toBe(
    'HTTP 503: Service Unavailable (all 3 instances failed)',
  );
  expect(instances.map(({ requests }) => requests[1].headers['if-none-match'])).toEqual([
    undefined,
    undefined,
    '"3"',
  ]);
  expect(instances[0].requests[0].url).toBe('/zhihu/hot?key=access');
  expect((await store.status()).sources[0].consecutive_failures).toBe(1);
});

test('a local file must stay inside the data root', async () => {
  const outside = dataRoot().write('feed.xml', feedOf('secret'));
  const root = dataRoot(['../../shared.xml', 'link.xml', 'missing.xml', outside].map((url, id) => ({ id, url })));
  root.write('shared.xml', feedOf('one'));
  symlinkSync(outside, root.file('topics/news/link.xml'));
  const { results, problems } = await (await root.open()).refresh();
  expect(results.map((result) => result.error_kind)).toEqual([null, 'refused', 'connection']);
  expect(problems).toMatchObject([{ source: '3', field: 'url' }]);
});

test('an adapter gets health and generations like any other source', async () => {
  const root = dataRoot([
    { id: 'hn', type: 'Hacker-News', query: 'agents', timeout_ms: 200, headers: { 'X-Key': 'hush-hush' } },
  ]);
  let answer = ({ source }) => [
    { guid: '1', title: source.query, published_at: new Date(START), points: 5, nothing: undefined },
  ];
  const store = await root.open({ adapters: { 'hacker-news': (request) => answer(request) } });
  const refresh = async () => (await store.refresh({ force: true })).results[0];
  expect(await refresh()).toMatchObject({ outcome: 'fetched', generation: 1 });
  expect(root.json(LATEST).events).toMatchObject([
    { title: 'agents', published_at: '2026-05-17T08:00:00Z', points: 5 },
  ]);

  answer = () => Promise.reject(new Error('bad key hush-hush'));
  expect(await refresh()).toMatchObject({ error_kind: 'adapter', error: 'The adapter failed: bad key ***' });
  answer = () => new Promise(() => {});
  expect((await refresh()).error_kind).toBe('timeout');
  answer = () => 'no list';
  expect(await refresh()).toMatchObject({ error_kind: 'adapter', status: 'degraded', generation: 1 });
});

test('a type without an adapter is skipped with a warning, and a pushed source without one', async () => {
  const { results, warnings } = await (
    await dataRoot([
      { id: 'a', type: 'constructor' },
      { id: 'b', type: 'runtime-retrieval' },
    ]).open()
  ).refresh();
  expect(results.map(({ reason }) => reason)).toEqual(['no_adapter', 'pushed']);
  expect(warnings).toEqual([expect.stringContaining('"constructor"')]);
});
