import { expect, test } from 'vitest';
import { rss } from '../helpers/feeds.js';
import { HOUR, START, world } from '../helpers/root.js';

const JSON_KEYS = { type: 'json', items: '$' };
const eventsOf = async (w) => (await w.store.events('news')).events;
const idsOf = async (w, key) => Object.fromEntries((await eventsOf(w)).map((it) => [it.title, it[key]]));
const list = (titles, linkOf, fetch) =>
  JSON.stringify(
    [...titles].map((title, i) => ({ title, url: `https://hot.example${linkOf(title, i + 1, fetch)}` })),
  );

test.each([
  ['a rank', (title, rank) => `/s?q=${title}&t=31&band_rank=${rank}&Refer=top`],
  ['a place under any name', (title, rank) => `/s?q=${title}&n=${rank - 1}`],
  ['a place inside another value', (title, rank) => `/s?q=${title}&extra=seat%3D1%26pos%3D${rank}`],
  ['a place in the fragment', (title, rank) => `/${title}#pos=${rank}`],
  ['an impression id', (title, rank, fetch) => `/t/${title}/?log_pb=%7B%22id%22%3A${fetch}%7D&rank=${rank}`],
  ['a token under any name', (title, rank, fetch) => `/v?id=${title}&xq=f${fetch}e${rank}`],
  ['a rank and nothing else', (_, rank) => `/go?rank=${rank}`],
])('entries are known again when their links carry %s', async (_, linkOf) => {
  const w = await world({ a: list('ABCD', linkOf, 1) }, { keys: JSON_KEYS });
  await w.refresh();
  const before = await idsOf(w, 'item_id');
  w.serve('a', list('BACD', linkOf, 2));
  expect(await w.force()).toMatchObject({ new: 0, updated: 0 });
  expect(await idsOf(w, 'item_id')).toEqual(before);
  expect(await w.titles()).toEqual([...'BACD']);
});

test('a guid that repeats the link changes with it, and the event keeps its id', async () => {
  const feed = (titles) =>
    rss(
      [...titles]
        .map((title, i) => ({ title, link: `https://hot.example/s?q=${title}&rank=${i}` }))
        .map((it) => ({ ...it, guid: it.link })),
    );
  const w = await world({ a: feed('AB') });
  await w.refresh();
  const before = await idsOf(w, 'event_id');
  w.serve('a', feed('BA'));
  expect(await w.force()).toMatchObject({ new: 0, updated: 0 });
  expect(await idsOf(w, 'event_id')).toEqual(before);
});

test('an entry that returns long after, at another rank and with another text, is the same item', async () => {
  const page = (titles, summary) =>
    JSON.stringify(
      titles.map((title, i) => ({ title, summary, url: `https://hot.example/s?q=${title}&rank=${i}` })),
    );
  const others = (prefix) => Array.from({ length: 60 }, (_, i) => prefix + i);
  const w = await world({ a: page(['A'], 'Warm') }, { keys: JSON_KEYS });
  await w.refresh();
  for (const prefix of 'xy') {
    w.serve('a', page(others(prefix), 'Warm'));
    await w.force();
  }
  w.serve('a', page(['B', 'A'], 'Hot'));
  expect(await w.force()).toMatchObject({ new: 1, updated: 1 });
});

test.each([
  ['ids', ['/n?id=1&rank=1', '/n?id=2&rank=2'], ['/n?id=3&rank=1', '/n?id=1&rank=2'], 1],
  ['ids that count like places', ['/n?index=1', '/n?index=2'], ['/n?index=2', '/n?index=3'], 1],
  ['ids that all change', ['/n?id=11', '/n?id=12'], ['/n?id=13', '/n?id=14'], 2],
  ['paths', ['/1?rank=1', '/2?rank=2'], ['/3?rank=1', '/4?rank=2'], 2],
  ['days', ['/a?d=20260517', '/b?d=20260517'], ['/a?d=20260518', '/b?d=20260518'], 2],
])('entries with one title and different %s stay distinct', async (_, first, second, added) => {
  const notices = (links) =>
    JSON.stringify(links.map((link) => ({ title: 'Notice', url: `https://a.example${link}` })));
  const w = await world({ a: notices(first) }, { keys: JSON_KEYS });
  expect((await w.refresh()).new).toBe(2);
  w.serve('a', notices(second));
  expect(await w.force()).toMatchObject({ new: added, updated: 0 });
});

test.each([
  [
    'a page',
    { type: 'html', items: 'li', fields: { published_at: 'i' } },
    (date) => `<li><a href="/1">One <i>${date}</i></a>`,
  ],
  ['JSON without links', JSON_KEYS, (date) => JSON.stringify([{ title: 'One', date }])],
  ['a feed', {}, (date) => rss([`<item><title>One</title><pubDate>${date}</pubDate></item>`])],
])('a date that ticks in %s is no update, and does not move', async (_, keys, body) => {
  const w = await world({ a: body('3小时前') }, { keys });
  await w.refresh();
  for (const date of ['4 hours ago', '昨天']) {
    w.clock.advance(1.4 * HOUR);
    w.serve('a', body(date));
    expect(await w.force()).toMatchObject({ new: 0, updated: 0 });
    const [event] = await eventsOf(w);
    expect([event.title, Date.parse(event.published_at)]).toEqual(['One', START - 3 * HOUR]);
  }
});

test('an item stored without a date takes one, and keeps it when the page prints only the day', async () => {
  const body = (date) => JSON.stringify([{ title: 'One', url: 'https://a.example/1', date }]);
  const w = await world({ a: body('') }, { keys: JSON_KEYS });
  await w.refresh();
  for (const date of ['just now', new Date(START).toISOString().slice(0, 10)]) {
    w.serve('a', body(date));
    expect(await w.force()).toMatchObject({ new: 0, updated: 0 });
    expect(Date.parse((await eventsOf(w))[0].published_at)).toBe(START);
  }
});

test('an entry with neither link nor guid is known by its rough date when its text is edited', async () => {
  const body = (date, summary) => JSON.stringify([{ title: 'Outage', date, summary }]);
  const w = await world({ a: body('1 hour ago', 'Looking') }, { keys: JSON_KEYS });
  await w.refresh();
  w.clock.advance(1.5 * HOUR);
  w.serve('a', body('2 hours ago', 'Mended'));
  expect(await w.force()).toMatchObject({ new: 0, updated: 1 });
  w.serve('a', body('just now', 'Again'));
  expect(await w.force()).toMatchObject({ new: 1, updated: 0 });
});

test.each([
  ['a new id', (day) => ({ query: `id=${day}` })],
  ['a new day in its link', (day) => ({ query: `on=2026/05/${day}` })],
  ['a new date', (day) => ({ query: `key=x${day}`, date: `2026-05-${day}T08:00:00Z` })],
])('the next of a series, with %s, is a new item', async (_, editionOf) => {
  const body = ({ query, date = '' }) =>
    JSON.stringify(
      ['Tides', 'Weather'].map((title) => ({ title, date, url: `https://a.example/${title}?${query}` })),
    );
  const w = await world({ a: body(editionOf(10)) }, { keys: JSON_KEYS });
  await w.refresh();
  w.serve('a', body(editionOf(11)));
  expect(await w.force()).toMatchObject({ new: 2, updated: 0 });
});

test('an entry that takes over a link with nothing but a rank is no edit of the one before', async () => {
  const linkOf = (_, rank) => `/go?rank=${rank}`;
  const w = await world({ a: list('AB', linkOf, 1) }, { keys: JSON_KEYS });
  await w.refresh();
  w.serve('a', list('CA', linkOf, 2));
  expect(await w.force()).toMatchObject({ new: 1, updated: 0 });
  w.serve('a', list('DA', linkOf, 3));
  expect(await w.force()).toMatchObject({ new: 1, updated: 0 });
});
