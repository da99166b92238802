import { describe, expect, test } from 'vitest';
import { feedOf } from '../helpers/feeds.js';
import { MINUTE, START, world } from '../helpers/root.js';
import { closedPort, feedServer, pretendInternet, reply } from '../helpers/server.js';

const rsshub = (id, ...instance_urls) => ({ id, type: 'rsshub', route: '/feed', instance_urls });

/** A route that takes a minute of the store's time. */
const taking = (clock, route) => (request, response) => {
  clock.advance(MINUTE);
  route(request, response);
};

test('an instance whose host has answered 429 is passed over for the next', async () => {
  const w = await world({ a: 429 }, { settings: { per_host: 1 } });
  const spare = await feedServer({ '/feed': feedOf('one') });
  w.root.setSources([...w.sources, rsshub('hub', w.server.url(''), spare.url(''))]);
  expect((await w.store.refresh()).results[1].outcome).toBe('fetched');
  expect(w.server.count('/feed')).toBe(0);
});

test('Retry-After counts from the answer, however long that took', async () => {
  const w = await world({ a: null });
  w.serve('a', taking(w.clock, reply(503, { 'retry-after': '600' })));
  expect(Date.parse((await w.refresh()).next_fetch_at) - START).toBe(11 * MINUTE);
});

test('an attempt at several instances is dated by the first', async () => {
  const w = await world({});
  w.serve('first/feed', taking(w.clock, reply(500, {})));
  w.root.setSources([rsshub('hub', w.server.url('/first'), w.server.url('/second'))]);
  await w.refresh();
  expect((await w.status()).last_fetch_at).toBe('2026-05-17T08:00:00Z');
});

describe('an outage', () => {
  /** Public hosts that have worked once. `down.all` is how every lookup now fails. */
  async function publicHosts(count) {
    const down = { all: null, asked: new Set() };
    const failure = (host) => {
      down.asked.add(host);
      return host.startsWith('garbled') ? 'EPROTO' : down.all;
    };
    const w = await world({ feed: feedOf('one') }, pretendInternet(failure));
    const at = (name) => `http://${name}.example:${w.server.port}`;
    const sources = [...Array(count).keys()].map((n) => ({ id: `s${n}`, url: `${at(`s${n}`)}/feed` }));
    w.root.setSources(sources);
    await w.refresh();
    return { ...w, sources, down, at };
  }

  test('excuses no failure that it cannot have caused', async () => {
    const w = await publicHosts(3);
    w.serve('broken/feed', 500);
    w.root.setSources([
      ...w.sources,
      { id: 'local', url: `http://127.0.0.1:${await closedPort()}/` },
      { id: 'tls', url: w.at('garbled') },
      rsshub('hub', w.at('hub'), w.server.url('/broken')),
    ]);
    w.down.all = 'ENOTFOUND';
    const { results, offline } = await w.store.refresh({ force: true });
    expect(results.map(({ outcome }) => outcome).join()).toBe('offline,offline,offline,failed,failed,failed');
    expect(offline).toBe(false);
  });

  test('that cannot be proved costs only three requests to sources that are not due', async () => {
    const w = await publicHosts(6);
    w.root.setSources(w.sources.map((source, n) => ({ ...source, ttl_seconds: n === 0 ? 600 : 86_400 })));
    w.down.all = 'ETIMEDOUT';
    w.down.asked.clear();
    w.clock.advance(10 * MINUTE);
    await (await w.store.startScheduler()).runNow();
    expect([w.down.asked.size, (await w.status()).consecutive_failures]).toEqual([4, 1]);
  });
});

test('running out of sockets is no fault of the source', async () => {
  const w = await world(
    {},
    pretendInternet(() => 'EMFILE'),
  );
  w.root.setSources([{ id: 'a', url: `http://a.example:${w.server.port}/` }]);
  expect((await w.refresh()).outcome).toBe('offline');
});
