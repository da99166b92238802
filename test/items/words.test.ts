import { expect, test } from 'vitest';
import { newsroom } from '../helpers/briefing.js';
import { rss } from '../helpers/feeds.js';
import { START, world } from '../helpers/root.js';

const titlesOf = ({ events }) => events.map(({ title }) => title);

const SPELLINGS = [
  ['比特币', '比特幣再創新高'],
  ['臺風', '台风登陆'],
  ['Πατρα', 'Σεισμός στην Πάτρα'],
  ['ΣΕΙΣΜΟΣ', 'Σεισμός στην Πάτρα'],
  ['Ρόδος', 'ΡΟΔΟΣ'],
  ['елка', 'Ёлка на площади'],
  ['كتب', 'كَتَبَ'],
  ['izmir', 'Floods in İzmir'],
  ['lodz', 'Trams of Łódź'],
  ['strasse', 'Die Straße'],
  ['AI', 'What A.I. costs'],
  ['u.k.', 'Rain in the UK'],
];

test('a word is found however it is spelled, by search, rules and threads alike', async () => {
  const room = await newsroom({ a: [...new Set(SPELLINGS.map(([, title]) => title))] });
  for (const [words, title] of SPELLINGS) {
    const { titles } = await room.store.rules.add('news', words, { action: 'mute', dryRun: true });
    expect([words, titlesOf(await room.store.search(words)), titles]).toEqual([words, [title], [title]]);
  }
  await room.store.threads.add('news', '比特币', { id: 'coin' });
  expect(titlesOf(await room.store.threads.show('news', 'coin'))).toEqual(['比特幣再創新高']);
});

test.each([
  ['C#', ['C# 14 is out', '用c#开发', 'F#/C#: a guide'], ['C++ turns forty', 'Vitamin C works', 'Basic# plans']],
  ['C＃', ['C# 14 is out', 'C＃入门'], ['Vitamin C works']],
  ['u.s.', ['The U.S. votes', 'u.s. bans it'], ['Tell us more']],
  ['C++', ['C++26 is out', 'C/C++ tools'], ['C# tools', 'A C+ for effort']],
  ['"S24+ review"', ['Galaxy S24+ review'], ['Galaxy S24 review']],
  ['.NET', ['.Net 10 ships', 'ASP.NET news'], ['NET income falls']],
  ['$CAT', ['$CAT rallies'], ['CAT scans']],
  ['US', ['US bans it', 'The U.S. votes', 'A US-China deal'], ['Tell us more', 'Used cars']],
  ['WHO OR ICE', ["WHO's warning", 'ICE raids'], ['Who won', 'Thin ice']],
  ['AIDS', ['AIDS research'], ['Hearing aids', 'AID arrives']],
  ['LED', ['New LEDs'], ['Talks led nowhere']],
  ['AI', ['Why ai matters', 'Ai绘画'], ['He said so']],
  ['GPS', ['gps jamming'], ['Ask your GP']],
  ['who', ['WHO warns', 'Who won'], []],
  ['Football TARIFFS', ['football tariff'], []],
  ['disney', ['Disney+ raises prices'], []],
])('a mute of %s hides only what it names', async (match, hidden, kept) => {
  const room = await newsroom({ a: [...hidden, ...kept] });
  await room.store.rules.add('news', match, { action: 'mute', id: 'it' });
  expect((await room.ranked()).toSorted()).toEqual(kept.toSorted());
});

test('rules that differ only in capitals or signs are different rules', async () => {
  const room = await newsroom({ a: ['Harbour reopens'] });
  for (const match of ['C#', 'C++', 'US', 'us', 'c#', 'AI', 'ai'])
    await room.store.rules.add('news', match, { action: 'boost', factor: 2 });
  expect((await room.store.rules.list('news')).rules).toHaveLength(5);
});

test('one headline in both kinds of characters is one story, led by the simplified one', async () => {
  const room = await newsroom({
    a: ['環島鐵路觀光專線今日開通營運'],
    b: ['环岛铁路观光专线今日开通营运'],
    c: ['環島鐵路觀光專線正式開通，今日營運'],
  });
  expect(await room.rank()).toMatchObject([{ title: '环岛铁路观光专线今日开通营运', why: { outlets: 3 } }]);
});

test.each([START, undefined])("items of one date (%s) are listed in their feed's order", async (date) => {
  const titles = Array.from({ length: 70 }, (_, i) => `Notice ${i}`);
  const feed = (some) => rss(some.map((title) => ({ title, guid: title, date })));
  const w = await world({ a: feed(titles.slice(2)) });
  await w.refresh();
  w.clock.advance(1000);
  w.serve('a', feed(titles.slice(0, 68)));
  await w.force();
  expect(titlesOf(await w.store.search('notice', { sort: 'date', limit: 70 }))).toEqual(titles);
  expect(titlesOf(await w.store.search(undefined, { source: 'a', since: '7d' }))).toEqual(titles.slice(0, 20));
});
