import { expect, test } from 'vitest';
import { command } from '../helpers/command.js';
import { feedOf } from '../helpers/feeds.js';
import { dataRoot, HEALTH, world } from '../helpers/root.js';
import { closedPort, pretendInternet } from '../helpers/server.js';

/** Four public hosts that have worked once. `down` maps a host's first letter to how it now fails. */
async function fourHosts() {
  const down = {};
  const w = await world(
    Object.fromEntries([...'abcd'].map((id) => [id, feedOf(id)])),
    pretendInternet((host) => down[host[0]]),
  );
  w.root.setSources(w.sources.map(({ id }) => ({ id, url: `http://${id}.example:${w.server.port}/${id}` })));
  await w.refresh();
  const outcomes = async () => (await w.store.refresh({ force: true })).results.map(({ outcome }) => outcome);
  return { ...w, down, outcomes };
}

test('when three hosts are unreachable and none answers, nothing is counted', async () => {
  const w = await fourHosts();
  Object.assign(w.down, { a: 'EAI_AGAIN', b: 'ENETUNREACH', c: 'ENOTFOUND', d: 'ETIMEDOUT' });
  for (let pass = 0; pass < 4; pass++) expect(await w.outcomes()).toEqual(Array(4).fill('offline'));
  expect((await w.store.refresh()).offline).toBe(true);
  expect(w.root.json(HEALTH).sources.a).toMatchObject({
    status: 'ok',
    consecutive_failures: 0,
    condition: 'offline',
    healthy: false,
  });
  expect((await w.store.report('news')).markdown).toBe('## 源状态\n📴 4 个源因本机离线未能拉取（a, b, c, d）');
  expect(await w.titles()).toHaveLength(4);

  for (const id of 'abcd') delete w.down[id];
  await w.refresh();
  expect((await w.store.status()).healthy).toBe(true);
});

test('any answer from a public host shows that the fault is theirs', async () => {
  const w = await fourHosts();
  Object.assign(w.down, { a: 'ENOTFOUND', b: 'ENOTFOUND', c: 'ENOTFOUND' });
  w.serve('d', 500);
  expect(await w.outcomes()).toEqual(Array(4).fill('failed'));
});

test('an answer from a local server shows nothing', async () => {
  const w = await fourHosts();
  w.root.setSources([...w.root.json('topics/news/sources.json').sources.slice(0, 3), w.sources[3]]);
  Object.assign(w.down, { a: 'ENOTFOUND', b: 'ENOTFOUND', c: 'ENOTFOUND' });
  expect(await w.outcomes()).toEqual(['offline', 'offline', 'offline', 'fetched']);
});

test('two unreachable hosts are too few to show an outage', async () => {
  const w = await fourHosts();
  w.root.setSources(w.root.json('topics/news/sources.json').sources.slice(0, 2));
  Object.assign(w.down, { a: 'ENOTFOUND', b: 'ENOTFOUND' });
  expect(await w.outcomes()).toEqual(['failed', 'failed']);
});

test('hosts that never worked are no evidence', async () => {
  const root = dataRoot([...'abc'].map((id) => ({ id, url: `http://${id}.example/` })));
  const { results } = await (await root.open(pretendInternet(() => 'ENOTFOUND'))).refresh();
  expect(results.map(({ outcome }) => outcome)).toEqual(Array(3).fill('failed'));
});

test('a pass that was wholly offline exits 1, and fails the check', async () => {
  const root = dataRoot([{ id: 'a', url: 'https://a.example/', proxy: `http://127.0.0.1:${await closedPort()}` }]);
  expect((await command(root, 'refresh')).code).toBe(1);
  expect((await command(root, 'status --check')).code).toBe(3);
});
