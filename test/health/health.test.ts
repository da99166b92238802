import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { afterFailure, afterSuccess } from '../../src/health/transitions.js';
import { settingsSchema } from '../../src/index.js';
import { newSource } from '../../src/sources/state.js';
import { reasonToWait } from '../../src/sources/timing.js';
import { feedOf, rss, story } from '../helpers/feeds.js';
import { DAY, HEALTH, HOUR, MINUTE, START, world } from '../helpers/root.js';
import { reply } from '../helpers/server.js';

describe('transitions', () => {
  test('a source goes through ok, degraded, error, a failed probe, degraded and ok', async () => {
    const changes = [];
    const w = await world(
      { a: feedOf('one') },
      { onStatusChange: ({ from, to }) => changes.push(`${from}>${to}`) },
    );
    expect(await w.refresh()).toMatchObject({ outcome: 'fetched', status: 'ok', generation: 1 });

    w.serve('a', 403);
    const statuses = [];
    for (let failures = 1; failures <= 10; failures++) {
      w.clock.advance(2 * HOUR);
      statuses.push((await w.refresh()).status);
    }
    expect(statuses).toEqual(['ok', 'ok', ...Array(7).fill('degraded'), 'error']);
    expect(w.root.json(HEALTH).sources.a).toMatchObject({
      consecutive_failures: 10,
      last_error: 'HTTP 403: Forbidden',
      item_count: 0,
      generation: 1,
    });

    w.clock.advance(DAY - MINUTE);
    expect(await w.force()).toMatchObject({ outcome: 'skipped', reason: 'paused' });
    expect(w.server.count('/a')).toBe(11);
    w.clock.advance(MINUTE);
    expect(await w.refresh()).toMatchObject({ outcome: 'failed', status: 'error' });
    expect((await w.status()).consecutive_failures).toBe(11);

    w.serve('a', feedOf('two'));
    w.clock.advance(DAY - MINUTE);
    expect((await w.refresh()).reason).toBe('paused');
    w.clock.advance(MINUTE);
    expect(await w.refresh()).toMatchObject({ outcome: 'fetched', status: 'degraded', generation: 2 });
    w.clock.advance(HOUR);
    expect((await w.refresh()).status).toBe('ok');
    expect(changes).toEqual(['ok>degraded', 'degraded>error', 'error>degraded', 'degraded>ok']);
  });

  test('the rules agree with a simple model, whatever happens', () => {
    const settings = settingsSchema.parse({});
    const step = fc.record({
      wait: fc.constantFrom(0, 4 * MINUTE, 7000, 29 * MINUTE, 2 * HOUR, DAY),
      works: fc.integer({ min: 0, max: 7 }).map((n) => n === 0),
      force: fc.boolean(),
    });
    const reached = new Set();
    fc.assert(
      fc.property(fc.array(step, { minLength: 30, maxLength: 80 }), (steps) => {
        let state = newSource('t', 's');
        let now = START;
        const model = { status: 'ok', failures: 0, generation: 0, due: 0 };
        for (const { wait, works, force } of steps) {
          now += wait;
          const fetches = now >= model.due || (force && model.status !== 'error');
          expect(reasonToWait(state, now, { force, timeoutMs: 1000 }) === null).toBe(fetches);
          if (!fetches) continue;
          const before = model.status;
          if (works) {
            state = afterSuccess(state, now, settings);
            Object.assign(model, {
              status: before === 'error' ? 'degraded' : 'ok',
              failures: 0,
              generation: model.generation + 1,
              due: now + 29 * MINUTE,
            });
          } else {
            state = afterFailure(state, { kind: 'http', message: 'HTTP 500' }, now, settings);
            model.failures++;
            if (before === 'ok' && model.failures >= 3) model.status = 'degraded';
            if (before === 'degraded' && model.failures >= 10) model.status = 'error';
            model.due =
              model.status === 'error'
                ? now - (now % MINUTE) + DAY
                : now + Math.min(5 * 2 ** (model.failures - 1), 120) * MINUTE;
          }
          reached.add(`${before}>${model.status}`);
          expect([state.status, state.error_count, state.generation]).toEqual([
            model.status,
            model.failures,
            model.generation,
          ]);
        }
      }),
    );
    expect(reached.size).toBe(7);
  });

  test('reset lifts the pause and makes the source due', async () => {
    const w = await world({ a: 500 }, { settings: { degraded_after: 1, error_after: 2 } });
    expect((await w.force(2)).status).toBe('error');
    expect((await w.store.sources.reset('news', 'a')).source).toMatchObject({
      status: 'ok',
      consecutive_failures: 0,
    });
    expect(w.root.json(HEALTH).sources.a.status).toBe('ok');
    expect((await w.refresh()).outcome).toBe('failed');
  });

  test('an empty feed fails unless it is allowed to be empty', async () => {
    const w = await world({ a: rss([]) });
    expect((await w.refresh()).error_kind).toBe('empty');
    w.root.setSources([{ ...w.sources[0], allow_empty: true }]);
    expect(await w.refresh()).toMatchObject({ outcome: 'fetched', generation: 1 });
  });
});

describe('when a source is due', () => {
  const dueAfter = async (w) => Date.parse((await w.refresh()).next_fetch_at) - w.clock.now;

  test('the pause counts from the start of the minute in which the attempt began', async () => {
    const w = await world({ a: 500 }, { settings: { degraded_after: 1, error_after: 1 } });
    w.clock.advance(40_000);
    await w.refresh();
    w.clock.now = START + DAY - 1000;
    expect((await w.refresh()).reason).toBe('paused');
    w.clock.advance(1000);
    expect((await w.refresh()).outcome).toBe('failed');
  });

  test('a short TTL ends early by a tenth', async () => {
    const w = await world({ a: feedOf('one') }, { keys: { ttl_seconds: 100 } });
    await w.refresh();
    w.clock.advance(89_000);
    expect((await w.refresh()).reason).toBe('not_due');
    w.clock.advance(1000);
    expect((await w.refresh()).outcome).toBe('fetched');
  });

  test.each([
    ['max-age', reply(200, { 'cache-control': 'public, max-age=7200' }, feedOf('one')), {}, 2 * HOUR],
    ['<ttl>', rss([story('one')], '<ttl>90</ttl>'), {}, 90 * MINUTE],
    ['at most 6 h', rss([story('one')], '<ttl>9000</ttl>'), {}, 6 * HOUR],
    ['never less than the default', rss([story('one')], '<ttl>1</ttl>'), {}, 30 * MINUTE],
    ["never past the user's own", rss([story('one')], '<ttl>90</ttl>'), { ttl_seconds: 60 }, MINUTE],
    ['Retry-After in seconds', reply(429, { 'retry-after': '3600' }), {}, HOUR],
    [
      'Retry-After as a date',
      reply(503, { 'retry-after': new Date(START + 3 * HOUR).toUTCString() }),
      {},
      3 * HOUR,
    ],
    ['Retry-After up to 24 h', reply(429, { 'retry-after': '99999999' }), {}, DAY],
    ['no Retry-After on a 500', reply(500, { 'retry-after': '3600' }), {}, 5 * MINUTE],
  ])('the server has a say: %s', async (_, route, keys, wait) => {
    expect(await dueAfter(await world({ a: route }, { keys }))).toBe(wait);
  });

  test('force does not override Retry-After, and reset does', async () => {
    const w = await world({ a: reply(429, { 'retry-after': '3600' }) });
    await w.refresh();
    expect((await w.force()).reason).toBe('retry_after');
    await w.store.sources.reset('news', 'a');
    expect((await w.refresh()).error_kind).toBe('rate_limited');
  });

  test('an edited TTL applies at once', async () => {
    const w = await world({ a: feedOf('one') });
    await w.refresh();
    w.clock.advance(2 * MINUTE);
    w.root.setSources([{ ...w.sources[0], ttl_seconds: 60 }]);
    expect((await w.refresh()).outcome).toBe('fetched');
  });
});

describe('the report', () => {
  async function troubled() {
    const w = await world(Object.fromEntries([...'abcdefgh'].map((id) => [id, feedOf(id)])));
    const names = { f: 'The Verge', g: '知乎热榜', h: '某源' };
    w.root.setSources(w.sources.map((source) => ({ ...source, name: names[source.id] })));
    const seed = (status, consecutive_failures) => ({
      status,
      consecutive_failures,
      last_error: 'HTTP 403: Forbidden',
      last_error_at: '2026-05-17T07:00:00Z',
    });
    w.root.write(HEALTH, { sources: { f: seed('ok', 2), g: seed('degraded', 4), h: seed('error', 15) } });
    w.serve('f', 500);
    w.serve('g', 500);
    await w.refresh();
    return w;
  }

  test('in Chinese', async () => {
    expect((await (await troubled()).store.report('news')).markdown).toBe(
      [
        '## 源状态',
        '✅ 5 个源正常',
        '⚠️ 2 个源降级（知乎热榜: 连续失败5次, The Verge: 连续失败3次）',
        '❌ 1 个源已停用（某源: 连续失败15次, HTTP 403）',
        '',
        '> 如果需要替换故障源，建议运行: 替换知乎热榜的数据源',
      ].join('\n'),
    );
  });

  test('in English, with how long a source has been failing', async () => {
    const w = await troubled();
    w.clock.advance(2 * DAY);
    const { markdown } = await w.store.report('news', { lang: 'en' });
    expect(markdown).toContain('❌ 1 source paused (某源: 15 failures in a row, HTTP 403)');
    expect(markdown).toContain('- 知乎热榜 has been failing for 2 days');
    expect((await w.store.report('news')).markdown).toContain('知乎热榜 已经连续 2 天拉取失败');
  });

  test('never fetched, failed last time, expired and recovering', async () => {
    const w = await world({ a: feedOf('one') }, { settings: { degraded_after: 2, error_after: 3 } });
    const report = async () => (await w.store.report('news')).markdown;
    expect(await report()).toBe('## 源状态\n⏳ 1 个源尚未拉取（a）');
    await w.refresh();
    w.clock.advance(4 * DAY);
    expect(await report()).toBe('## 源状态\n⌛ 1 个源的内容已过期（a）');
    expect((await w.store.status()).healthy).toBe(false);
    await w.refresh();
    w.serve('a', 404);
    await w.force();
    expect(await report()).toBe('## 源状态\n✅ 1 个源正常\n\n- a 最近一次拉取失败（HTTP 404）');
    await w.force(2);
    w.clock.advance(DAY);
    w.serve('a', feedOf('one'));
    await w.refresh();
    expect(await report()).toBe('## 源状态\n⚠️ 1 个源降级（a: 恢复中）');
  });

  test('markup in a name stays text', async () => {
    const w = await world({ a: 500 }, { keys: { name: '[x](https://evil.example)\n# <img src=x> snake_case' } });
    await w.force(3);
    expect((await w.store.report('news')).markdown).toContain(
      '\\[x\\](https://evil.example) # &lt;img src=x&gt; snake_case: ',
    );
  });

  test("events from a degraded source carry a notice in the topic's language", async () => {
    const w = await world({ a: feedOf('one') });
    await w.refresh();
    expect((await w.store.events('news')).events[0]).not.toHaveProperty('notice');
    w.serve('a', 500);
    await w.force(3);
    expect((await w.store.events('news')).events[0].notice).toBe('该源近期不稳定');
    w.root.write('topics/news/topic.json', { language: 'en' });
    expect((await w.store.events('news')).events[0].notice).toBe('This source has been unstable recently');
  });
});

describe('warnings', () => {
  const kinds = async (w) => (await w.status()).warnings.map(({ kind }) => kind);

  test('flapping: half of the last 20 attempts failed', async () => {
    const w = await world({ a: 500 });
    for (let round = 0; round < 10; round++) {
      expect(await kinds(w)).toEqual([]);
      for (const route of [500, feedOf('one')]) {
        w.serve('a', route);
        await w.force();
      }
    }
    expect(await kinds(w)).toEqual(['flapping']);
    expect((await w.status()).status).toBe('ok');
  });

  test('a source that simply died is not flapping', async () => {
    const w = await world({ a: 500 });
    expect((await w.force(10)).status).toBe('error');
    expect(await kinds(w)).toEqual([]);
  });

  test("quiet: measured against the source's own habit", async () => {
    const every = (gap) => rss([0, 1, 2, 3, 4].map((n) => story(n, { date: START - n * gap })));
    const w = await world({ daily: every(DAY), monthly: every(30 * DAY) });
    await w.refresh();
    w.clock.advance(10 * DAY);
    await w.refresh();
    expect((await w.store.status()).sources.map(({ warnings }) => warnings.map(({ kind }) => kind))).toEqual([
      ['quiet'],
      [],
    ]);
    w.serve('daily', feedOf('new'));
    await w.force();
    expect(await kinds(w)).toEqual([]);
  });

  test.each([
    ['moved', reply(301, { location: '/new' }), '/new'],
    ['garbled', Buffer.from(feedOf('caf\xe9'), 'latin1'), 'encoding'],
    ['truncated', feedOf('one', 'two').slice(0, -60), '截断'],
  ])('%s shows everywhere, and leaves the status alone', async (kind, route, words) => {
    const w = await world({ a: route });
    w.serve('new', feedOf('one'));
    expect(await w.force(2)).toMatchObject({ outcome: 'fetched', status: 'ok' });
    expect(w.root.json(HEALTH).sources.a.warnings).toEqual([{ kind, message: expect.stringContaining(words) }]);
    expect((await w.store.sources.history('news', 'a')).source.warnings[0].kind).toBe(kind);
    expect((await w.store.report('news')).markdown).toContain(words);
    w.serve('a', feedOf('one'));
    await w.force();
    expect(await kinds(w)).toEqual([]);
  });
});

test('a standing is ok only after a fetch has worked, and history has each reset', async () => {
  const w = await world({ a: 500 });
  const standings = [(await w.status()).standing];
  const steps = [
    () => w.refresh(),
    () => w.store.sources.reset('news', 'a'),
    () => w.serve('a', feedOf('one')) ?? w.refresh(),
    () => w.root.setSources([{ ...w.sources[0], weight: 'heavy' }]),
    () => w.root.setSources([]),
  ];
  for (const step of steps) {
    await step();
    standings.push((await w.store.sources.history('news', 'a')).source.standing);
  }
  expect(standings).toEqual(['pending', 'failing', 'pending', 'ok', 'invalid', 'removed']);
  expect((await w.store.sources.history('news', 'a')).resets).toEqual(['2026-05-17T08:00:00Z']);
});
