import { describe, expect, test } from 'vitest';
import { feedOf, rss, story } from '../helpers/feeds.js';
import { DAY, HOUR, MINUTE, START, world } from '../helpers/root.js';

async function briefing(feeds, options = {}) {
  const w = await world(feeds, options);
  await w.refresh();
  const rank = async (given = {}) => (await w.store.digests.rank('news', given)).events;
  const deliver = async (given = {}) =>
    w.store.digests.record(
      'news',
      (await rank(given)).map((event) => event.event_id),
      given,
    );
  return { ...w, rank, deliver };
}

describe('repeats', () => {
  test('a story is demoted or skipped for three digests, and ranking writes nothing', async () => {
    const w = await briefing({ a: feedOf('one') });
    const [fresh] = await w.rank();
    expect(await w.rank()).toEqual([{ ...fresh, repeat: false, updated: false, score: fresh.base_score }]);
    await w.deliver();
    for (let later = 0; later < 3; later++) {
      expect(await w.rank()).toMatchObject([
        { repeat: true, base_score: fresh.base_score, score: fresh.base_score * 0.1 },
      ]);
      expect(await w.rank({ repeats: 'skip' })).toEqual([]);
      await w.store.digests.record('news', []);
    }
    expect(await w.rank()).toMatchObject([{ repeat: false }]);
  });

  test('memory is per channel, and a retry pushes nothing out', async () => {
    const w = await briefing({ a: feedOf('one') });
    await w.deliver({ id: 'monday' });
    expect(await w.rank({ channel: 'mail' })).toMatchObject([{ repeat: false }]);
    expect(await w.rank({ id: 'monday' })).toMatchObject([{ repeat: false }]);
    for (let retry = 0; retry < 5; retry++)
      expect((await w.store.digests.record('news', [], { id: 'tuesday' })).replaced).toBe(retry > 0);
    expect(await w.rank()).toMatchObject([{ repeat: true }]);
    await w.store.digests.record('news', [], { id: 'monday' });
    expect(await w.rank()).toMatchObject([{ repeat: false }]);
  });

  test('an edited headline is still a repeat, and its old event_id is still accepted', async () => {
    const w = await briefing({ a: feedOf('one') });
    const [before] = await w.rank();
    w.serve('a', rss([story('one', { title: 'A better headline' })]));
    await w.force();
    await w.store.digests.record('news', [before.event_id]);
    expect(await w.rank()).toMatchObject([{ title: 'A better headline', repeat: true, updated: true }]);
    await w.deliver();
    expect(await w.rank()).toMatchObject([{ repeat: true, updated: false }]);
  });

  test('the same story from another source is a repeat, even once the first has gone', async () => {
    const w = await briefing({ a: feedOf('one', 'two'), b: feedOf('other') });
    await w.deliver();
    w.root.setSources([w.sources[1]]);
    w.serve(
      'b',
      rss([
        story('one', { title: 'Told differently' }),
        story('two', { link: 'https://b.example/2' }),
        story('three'),
      ]),
    );
    await w.force();
    expect((await w.rank({ repeats: 'skip' })).map(({ url }) => url)).toEqual(['https://news.example/three']);
  });

  test('a daily column under one link is news each day, though two sources carry it', async () => {
    const column = (day) =>
      rss([story('column', { title: `Column for day number ${day}`, guid: day, date: START + day * DAY })]);
    const w = await briefing({ a: column(0), b: column(0) });
    await w.deliver();
    w.clock.advance(DAY);
    for (const id of 'ab') w.serve(id, column(1));
    await w.refresh();
    expect(await w.rank({ repeats: 'skip' })).toMatchObject([
      { title: 'Column for day number 1', also_in: [{ source_id: 'b' }] },
    ]);
  });

  test('another source with the edited headline is a repeat too', async () => {
    const w = await briefing({ a: feedOf('one'), b: feedOf('other') });
    await w.deliver();
    const title = 'A much better headline';
    w.serve('a', rss([story('one', { title })]));
    await w.force();
    w.root.setSources([w.sources[1]]);
    w.serve('b', rss([story('copy', { title })]));
    await w.force();
    expect(await w.rank({ repeats: 'skip' })).toEqual([]);
  });

  test('one link found by two searches is one story, today and tomorrow', async () => {
    const w = await briefing({ a: feedOf('one') });
    const found = (...titles) =>
      w.store.ingest('news', {
        data: { items: titles.map((title) => ({ title, url: 'https://web.example/1' })) },
      });
    await found('First title', 'Second title');
    expect((await w.rank()).map(({ source_id, base_score }) => [source_id, base_score])).toEqual([
      ['ingest', 1],
      ['a', 1 / 64],
    ]);
    await w.deliver();
    w.clock.advance(2 * HOUR);
    await found('Third title', 'Fourth title');
    expect(await w.rank({ repeats: 'skip' })).toEqual([]);
  });

  test('an edited text is still a repeat in a feed whose entries have no guid or link', async () => {
    const note = (text) => rss([{ title: 'A note', text }]);
    const w = await briefing({ a: note('First wording') });
    await w.deliver();
    w.clock.advance(2 * HOUR);
    w.serve('a', note('Second wording'));
    await w.refresh();
    expect(await w.rank({ repeats: 'skip' })).toEqual([]);
  });

  test('a short headline from another source is no repeat', async () => {
    const w = await briefing({ a: rss([story('one', { title: 'Weekly update' })]), b: feedOf('other') });
    await w.deliver();
    w.serve('b', rss([story('two', { title: 'Weekly update' })]));
    await w.force();
    expect(await w.rank({ repeats: 'skip' })).toMatchObject([{ source_id: 'b', title: 'Weekly update' }]);
  });

  test('an unknown event is an error, and nothing is recorded', async () => {
    const w = await briefing({ a: feedOf('one') });
    const [{ event_id }] = await w.rank();
    await expect(w.store.digests.record('news', [event_id, 'ffffffffffff'])).rejects.toMatchObject({
      code: 'not_found',
      message: expect.stringContaining('ffffffffffff'),
    });
    expect(await w.store.sql('SELECT * FROM digest')).toEqual([]);
  });
});

test('news that scrolled off a feed is offered until a digest has had the chance', async () => {
  const w = await briefing({ a: feedOf('early') });
  const scrollTo = async (name, wait) => {
    w.clock.advance(wait);
    w.serve('a', feedOf(name));
    await w.refresh();
  };
  const offered = async () => (await w.rank()).map(({ url }) => url.split('/').pop()).sort();
  await scrollTo('noon', 4 * HOUR);
  expect(await offered()).toEqual(['early', 'noon']);
  w.clock.advance(10 * MINUTE);
  await w.store.digests.record('news', []);
  await scrollTo('evening', 8 * HOUR);
  await scrollTo('much-later', 2 * DAY);
  expect(await offered()).toEqual(['evening', 'much-later', 'noon']);
  expect((await w.rank({ channel: 'new' })).length).toBe(1);
});

test.each([
  ['the same link but for tracking', {}, { title: 'Other words', link: 'https://a.example/1?utm_medium=rss' }, 1],
  ['the same headline', {}, { title: 'FOUR  words are enough' }, 1],
  ['the same headline three days apart', {}, { date: START - 3 * DAY }, 2],
  ['a short headline', { title: 'Weekly update 12' }, {}, 2],
  ['eight Han characters', { title: '国产芯片开始量产' }, {}, 1],
  ['six Han characters', { title: '每周技术更新' }, {}, 2],
])('two sources with %s', async (_, both, second, stories) => {
  const first = { title: 'Four words are enough', link: 'https://a.example/1', date: START, ...both };
  const w = await briefing({ a: rss([first]), b: rss([{ ...first, link: 'https://b.example/1', ...second }]) });
  const events = await w.rank();
  expect(events).toHaveLength(stories);
  const [, other] = (await w.store.events('news')).events;
  expect(events[0].also_in).toEqual(
    stories === 1
      ? [
          {
            source_id: 'b',
            event_id: other.event_id,
            url: other.url,
            title: other.title,
            match: expect.toBeOneOf(['link', 'headline']),
          },
        ]
      : [],
  );
});

test('a link that several entries of a feed share joins no stories', async () => {
  const link = 'https://a.example/all';
  const w = await briefing({
    a: rss([story('one', { link }), story('two', { link })]),
    b: rss([story('three', { link })]),
  });
  expect((await w.rank()).map(({ also_in }) => also_in)).toEqual([[], [], []]);
});

describe('scores', () => {
  const aged = (name, count, age) =>
    rss(
      Array.from({ length: count }, (_, i) =>
        story(`${name}-${i}`, { date: age === null ? undefined : START - age - i * MINUTE }),
      ),
    );

  test('a busy feed does not crowd out the rest, nor a back catalogue the news', async () => {
    const w = await briefing({
      busy: aged('busy', 100, 0),
      slow: aged('slow', 1, 20 * HOUR),
      old: aged('old', 50, 30 * DAY),
      undated: aged('undated', 50, null),
    });
    const order = (await w.rank()).map(({ source_id }) => source_id);
    expect(order).toHaveLength(15);
    expect(order.slice(0, 5)).toContain('slow');
    expect(new Set(order)).toEqual(new Set(['busy', 'slow']));
  });

  test('weight and the number of sources count', async () => {
    const w = await briefing({
      a: aged('lone', 1, 0),
      b: aged('heavy', 1, HOUR),
      c: aged('shared', 1, HOUR),
      d: aged('shared', 1, HOUR),
    });
    w.root.setSources(w.sources.map((source) => ({ ...source, weight: source.id === 'b' ? 3 : 1 })));
    expect((await w.rank()).map(({ source_id }) => source_id)).toEqual(['b', 'c', 'a']);
  });

  test("the caller's best-scored item leads a story", async () => {
    const w = await briefing({ a: feedOf('one'), b: feedOf('one') });
    const [a, b] = (await w.store.events('news')).events;
    expect(await w.rank({ scores: { [a.event_id]: 1, [b.event_id]: 9 } })).toMatchObject([
      { source_id: 'b', base_score: 9, also_in: [{ source_id: 'a' }] },
    ]);
  });

  test("the caller's scores stand, and a negative one never rises as a repeat", async () => {
    const w = await briefing({ a: feedOf('one', 'two') });
    const [one, two] = await w.rank();
    await w.deliver();
    expect(await w.rank({ scores: { [one.event_id]: -2, [two.event_id]: 50 } })).toMatchObject([
      { base_score: 50, score: 5 },
      { base_score: -2, score: -20 },
    ]);
    expect((await w.rank({ scores: async (event) => (event.url.endsWith('two') ? 7 : null) }))[0].base_score).toBe(
      7,
    );
    await expect(w.rank({ scores: () => Number.NaN })).rejects.toMatchObject({ code: 'invalid_input' });
  });
});
