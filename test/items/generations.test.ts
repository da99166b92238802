import { existsSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { feedOf, rss, story } from '../helpers/feeds.js';
import { DAY, HOUR, LATEST, MINUTE, ON_POSTGRES, START, world } from '../helpers/root.js';
import { gate, hang } from '../helpers/server.js';

const stored = async (w) =>
  (await w.store.sql('SELECT guid FROM source_item ORDER BY guid')).map(({ guid }) => guid);

describe('generations', () => {
  test('the latest generation is the feed as last seen, and a failure leaves it alone', async () => {
    const w = await world({ a: feedOf('one', 'two') });
    await w.refresh();
    w.serve('a', feedOf('three', 'two'));
    expect(await w.force()).toMatchObject({ generation: 2, new: 1, updated: 0 });
    w.serve('a', 500);
    await w.force();
    const query =
      'SELECT guid, rank FROM source_item WHERE source_id = ?1 AND generation = (SELECT MAX(generation) FROM source WHERE source_id = ?1) ORDER BY rank';
    expect(await w.store.sql(query, ['news/a'])).toEqual([
      { guid: 'id-three', rank: 1 },
      { guid: 'id-two', rank: 2 },
    ]);
    expect(await w.store.sql('SELECT count(*) AS n FROM latest_item')).toEqual([{ n: 2 }]);
    expect(await stored(w)).toHaveLength(3);
  });

  test('a failing source serves its last items while fresh and stale, and not once expired', async () => {
    const w = await world({ a: feedOf('one') });
    await w.refresh();
    w.serve('a', 500);
    for (const [wait, freshness, events] of [
      [0, 'fresh', 1],
      [30 * MINUTE, 'stale', 1],
      [72 * HOUR - 1000, 'stale', 1],
      [1000, 'expired', 0],
    ]) {
      w.clock.advance(wait);
      await w.refresh();
      expect([(await w.status()).freshness, w.root.json(LATEST).events.length]).toEqual([freshness, events]);
    }
  });

  test('max_items keeps the first of a feed, or the last of one that runs oldest first', async () => {
    const dated = (...days) =>
      rss(days.map((day) => story(day, { title: `Day ${day}`, date: START - Math.floor((9 - day) / 3) * DAY })));
    const w = await world({ down: dated(4, 3, 2, 1), up: dated(5, 6, 7, 8) }, { keys: { max_items: 2 } });
    await w.refresh();
    expect(await w.titles()).toEqual(['Day 4', 'Day 3', 'Day 7', 'Day 8']);
  });

  test('the description is cut at 2,000 characters, and the full text is kept', async () => {
    const w = await world({ a: rss([story('long', { text: `${'🚀'.repeat(2500)} end` })]) });
    await w.refresh();
    expect(
      await w.store.sql('SELECT length(description) AS short, length(content) AS full FROM source_item'),
    ).toEqual([{ short: 2000, full: 2504 }]);
  });

  test('the log keeps the last attempts of each source', async () => {
    const w = await world({ a: feedOf('one') }, { settings: { keep_attempts: 3 } });
    await w.force(4);
    w.serve('a', 404);
    await w.force();
    const { attempts } = await w.store.sources.history('news', 'a', { limit: 10, lang: 'en' });
    expect(attempts.map(({ attempt }) => attempt)).toEqual([5, 4, 3]);
    expect(attempts[0]).toMatchObject({
      outcome: 'failed',
      http_status: 404,
      error_kind: 'http',
      advice: expect.stringContaining('source replace news a'),
    });
    expect(attempts[1]).toMatchObject({
      outcome: 'fetched',
      http_status: 200,
      bytes: feedOf('one').length,
      status_after: 'ok',
    });
  });
});

describe('pruning', () => {
  test('an item goes only when it is both far behind and long unseen', async () => {
    const w = await world({ a: feedOf('old') });
    await w.refresh();
    w.serve('a', feedOf('new'));
    w.clock.advance(31 * DAY);
    await w.force(10);
    expect(await stored(w)).toEqual(['id-new', 'id-old']);
    w.serve('a', feedOf('newer'));
    await w.force(12);
    expect(await stored(w)).toEqual(['id-new', 'id-newer']);
    expect((await w.store.search('old')).events).toEqual([]);

    w.clock.advance(31 * DAY);
    expect(await w.store.prune({ dryRun: true })).toMatchObject({ items: 1 });
    expect(await stored(w)).toHaveLength(2);
    expect(await w.store.prune()).toMatchObject({ items: 1 });
    expect(await stored(w)).toEqual(['id-newer']);
  });

  test('a removed source goes after 30 days, and a disabled one stays', async () => {
    const w = await world({ gone: feedOf('gone'), off: feedOf('off'), back: feedOf('back') });
    await w.refresh();
    const off = { ...w.sources[1], enabled: false };
    w.root.setSources([off]);
    await w.refresh();
    expect(w.root.json(LATEST).events).toEqual([]);
    w.clock.advance(29 * DAY);
    expect(await w.store.prune()).toMatchObject({ items: 0, sources: 0 });
    w.clock.advance(2 * DAY);
    w.root.setSources([off, w.sources[2]]);
    expect(await w.store.prune()).toMatchObject({ items: 1, sources: 1 });
    expect(await stored(w)).toEqual(['id-back', 'id-off']);
  });

  // A shared store puts a missing folder back.
  test.skipIf(ON_POSTGRES)("a deleted topic's sources count as removed", async () => {
    const w = await world({ a: feedOf('one') });
    await w.refresh();
    rmSync(w.root.file('topics/news'), { recursive: true });
    expect((await w.store.prune()).sources).toBe(0);
    w.clock.advance(31 * DAY);
    expect((await w.store.prune()).sources).toBe(1);
  });
});

describe('leases', () => {
  test('two stores never fetch one source at once, and no transaction waits on the network', async () => {
    const slow = gate();
    const w = await world({ a: slow });
    const first = w.refresh();
    await w.server.seen('/a');
    const other = await w.root.open({ clock: w.clock, busyTimeoutMs: 0 });
    expect((await other.refresh({ force: true })).results[0].reason).toBe('leased');
    slow.open(feedOf('one'));
    expect((await first).outcome).toBe('fetched');
    expect(await w.store.sql('SELECT refresh_owner, refresh_locked_until FROM source')).toEqual([
      { refresh_owner: null, refresh_locked_until: null },
    ]);
  });

  test('a writer that has lost its lease writes nothing', async () => {
    const slow = gate();
    const w = await world({ a: slow });
    const stalled = w.refresh();
    await w.server.seen('/a');
    w.serve('a', feedOf('newer'));
    w.outlastLeases();
    await (await w.root.open({ clock: w.clock })).refresh();
    slow.open(feedOf('older'));
    expect((await stalled).reason).toBe('lease_lost');
    expect(await stored(w)).toEqual(['id-newer']);
  });

  test('a fetch from an address that has been replaced meanwhile is dropped', async () => {
    const slow = gate();
    const w = await world({ a: slow });
    const outdated = w.refresh();
    await w.server.seen('/a');
    w.serve('new', feedOf('new'));
    await w.store.sources.replace('news', 'a', w.server.url('/new'));
    slow.open('', 500);
    expect((await outdated).outcome).toBe('skipped');
    expect((await w.status()).consecutive_failures).toBe(0);
  });

  test('an aborted refresh blames nobody and frees its leases', async () => {
    const w = await world({ a: hang });
    const stop = new AbortController();
    const refresh = w.store.refresh({ signal: stop.signal });
    await w.server.seen('/a');
    stop.abort();
    await expect(refresh).rejects.toMatchObject({ name: 'StoreError', code: 'aborted' });
    expect(await w.store.sql('SELECT error_count, refresh_owner FROM source')).toEqual([
      { error_count: 0, refresh_owner: null },
    ]);
  });

  test('a dry run neither fetches nor writes', async () => {
    const w = await world({ a: feedOf('one') });
    expect(await w.refresh({ dryRun: true })).toMatchObject({ outcome: 'skipped', reason: 'dry_run' });
    expect(w.server.requests).toEqual([]);
    expect(w.root.database().prepare('SELECT * FROM source').all()).toEqual([]);
    expect(existsSync(w.root.file('runs'))).toBe(false);
  });
});

test('an item with a very long guid leaves its feed, and is known when it returns', async () => {
  const guid = String.fromCharCode(...Array.from({ length: 1500 }, (_, i) => 0x4e00 + ((i * 7919) % 20000)));
  const long = rss([story('long', { guid })]);
  const w = await world({ a: long });
  await w.refresh();
  w.serve('a', feedOf('other'));
  await w.force();
  w.serve('a', long);
  expect(await w.force()).toMatchObject({ outcome: 'fetched', new: 0 });
});
