import { expect, test } from 'vitest';
import { rss, story } from '../helpers/feeds.js';
import { DAY, HOUR, MINUTE, START, world } from '../helpers/root.js';
import { reply } from '../helpers/server.js';

/** The newest `size` items at `now` of a feed that publishes one every `gap`. */
function windowAt(now, gap, size = 20, header = '') {
  const newest = Math.floor(now / gap);
  const numbers = Array.from({ length: size }, (_, i) => newest - i);
  return rss(
    numbers.map((n) => story(`n${n}`, { date: n * gap })),
    header,
  );
}

async function streaming(gap, options = {}, headers = {}) {
  const w = await world({ a: 404 }, options);
  w.serve('a', (_, response) => response.writeHead(200, headers).end(windowAt(w.clock.now, gap)));
  return w;
}

test('a busy feed is fetched before its window turns over, whatever its server suggests', async () => {
  const w = await streaming(MINUTE, {}, { 'cache-control': 'max-age=3600' });
  await w.refresh();
  expect(await w.status()).toMatchObject({ interval_reason: 'busy', interval_seconds: 600 });
  for (let pass = 0; pass < 24; pass++) {
    w.clock.advance(5 * MINUTE);
    await w.refresh();
  }
  expect(await w.store.sql('SELECT count(*) AS n FROM source_item')).toEqual([{ n: 20 + 120 }]);
  expect(w.server.count('/a')).toBe(13);
  expect((await w.status()).warnings).toEqual([]);
});

test('no feed is fetched more often than min_ttl_seconds, and Retry-After still holds', async () => {
  const w = await streaming(1000, { settings: { min_ttl_seconds: 420 } });
  await w.refresh();
  expect((await w.status()).interval_seconds).toBe(420);
  w.serve('a', reply(429, { 'retry-after': '3600' }));
  w.clock.advance(7 * MINUTE);
  await w.refresh();
  w.clock.advance(50 * MINUTE);
  expect(await w.refresh()).toMatchObject({ outcome: 'skipped' });
});

test('a ttl_seconds of its own is kept, and what it loses is a gap with its period', async () => {
  const w = await streaming(MINUTE, { keys: { ttl_seconds: 1800 } });
  await w.refresh();
  w.clock.advance(30 * MINUTE);
  await w.refresh();
  expect(await w.status()).toMatchObject({
    status: 'ok',
    interval_reason: 'configured',
    warnings: [{ kind: 'gap', message: expect.stringMatching(/08:00.*08:11/) }],
  });
  w.serve('a', windowAt(w.clock.now, MINUTE));
  w.clock.advance(3 * DAY);
  await w.refresh();
  expect((await w.status()).warnings.map(({ kind }) => kind)).not.toContain('gap');
});

test('a hot list that changes whole has no gap', async () => {
  const list = (round) =>
    rss([5, 1, 9, 3, 7, 2].map((age) => story(`r${round}-${age}`, { date: START + round * DAY - age * HOUR })));
  const w = await world({ a: list(0) });
  await w.refresh();
  w.serve('a', list(1));
  w.clock.advance(DAY);
  await w.refresh();
  expect(await w.status()).toMatchObject({
    warnings: [{ kind: 'turnover' }],
    interval_seconds: 1800,
    interval_reason: 'default',
  });
});

test.each([
  [{}, 1800, 'default'],
  [{ max_ttl_seconds: 21600 }, 21600, 'quiet'],
])('a weekly feed with %j rests for %i s', async (settings, interval_seconds, interval_reason) => {
  const w = await streaming(7 * DAY, { settings });
  await w.refresh();
  expect(await w.status()).toMatchObject({ interval_seconds, interval_reason });
  expect((await w.store.sources.history('news', 'a')).source).toMatchObject({ interval_seconds });
  w.clock.advance(interval_seconds * 1000 - 5 * MINUTE);
  expect(await w.refresh()).toMatchObject({ outcome: 'skipped' });
  w.clock.advance(5 * MINUTE);
  expect((await w.refresh()).outcome).not.toBe('skipped');
});

const ODD_FEEDS = {
  'has no dates': (n) => story(`n${n}`),
  'gives only the day': (n) => story(`n${n}`, { date: START }),
  'is a little out of order': (n) => story(`n${n}`, { date: (n - ((n * 7919) % 5)) * MINUTE }),
};

test.each(Object.keys(ODD_FEEDS))('a busy feed that %s is soon fetched often enough', async (kind) => {
  const w = await world({ a: 404 }, { settings: { max_ttl_seconds: 21600 } });
  const numbers = () => Array.from({ length: 20 }, (_, i) => w.clock.now / MINUTE - i);
  w.serve('a', (_, response) => response.end(rss(numbers().map(ODD_FEEDS[kind]))));
  for (let pass = 0; pass <= 18; pass++) {
    await w.refresh();
    w.clock.advance(5 * MINUTE);
  }
  expect(await w.status()).toMatchObject({ interval_reason: 'busy' });
  expect((await w.status()).interval_seconds).toBeLessThan(20 * 60);
});

test('a daily batch is not taken for a busy feed', async () => {
  const batch = (day) => rss([1, 2, 3, 4].map((n) => story(`d${day}-${n}`, { date: START + day * DAY })));
  const w = await world({ a: batch(0) });
  for (const day of [0, 0, 1]) {
    w.serve('a', batch(day));
    await w.refresh();
    w.clock.advance(30 * MINUTE);
  }
  expect(await w.status()).toMatchObject({ interval_seconds: 1800 });
});

test('a pinned post hides no gap, and a second gap does not hide the first', async () => {
  const w = await world({ a: 404 }, { keys: { ttl_seconds: 1800 } });
  const pinned = story('welcome', { date: START - 300 * DAY });
  w.serve('a', (_, response) => response.end(windowAt(w.clock.now, MINUTE).replace('<item>', `${pinned}<item>`)));
  for (let pass = 0; pass < 3; pass++) {
    await w.refresh();
    w.clock.advance(30 * MINUTE);
  }
  expect((await w.status()).warnings).toMatchObject([
    { from: '2026-05-17T08:00:00Z', to: '2026-05-17T08:41:00Z' },
  ]);
});
