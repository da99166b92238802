import { expect, test } from 'vitest';
import { feedOf, rss, story } from '../helpers/feeds.js';
import { dataRoot, START, world } from '../helpers/root.js';

test('`until` takes in its whole day, or its second if it has a time', async () => {
  const w = await world({ a: rss([story('one', { date: START })]) });
  await w.refresh();
  for (const [until, found] of [
    ['2026-05-16', 0],
    ['2026-05-17', 1],
    ['2026-05-17T00:00:00Z', 0],
    ['2026-05-17T07:59:59Z', 0],
    ['2026-05-17T08:00:00Z', 1],
  ]) {
    expect([until, (await w.store.search('story', { until })).events.length]).toEqual([until, found]);
  }
});

test('a source that the topic does not have is an error', async () => {
  const { store } = await world({ a: feedOf('one') });
  expect((await store.search('story', { topic: 'news', source: 'a' })).events).toEqual([]);
  await expect(store.search('story', { topic: 'news', source: 'b' })).rejects.toMatchObject({ code: 'not_found' });
});

test("a match has its notice in its topic's language", async () => {
  const w = await world({ a: feedOf('one') }, { settings: { degraded_after: 1 } });
  w.root.write('topics/news/topic.json', { language: 'en' });
  await w.refresh();
  w.serve('a', 500);
  await w.force();
  expect((await w.store.search('story')).events[0].notice).toMatch(/^[ -~]+$/);
});

test('a word is found beside an emoji or a direction mark', async () => {
  const store = await dataRoot([]).open();
  await store.ingest('news', { data: { items: [{ title: 'Acme🧠launches \u2066Zephyr\u2069' }] } });
  for (const word of ['acme', 'launches', 'zephyr']) expect((await store.search(word)).events).toHaveLength(1);
});

test('the epoch and far years are limits like any other', async () => {
  const w = await world({ a: feedOf('one') });
  await w.refresh();
  const count = async (options) => (await w.store.search('story', options)).events.length;
  for (const early of [new Date(0), '1970-01-01', '1970-01-01T08:00:00+08:00', '0001-01-01', new Date(-8.64e15)])
    expect([early, await count({ since: early }), await count({ until: early })]).toEqual([early, 1, 0]);
  for (const late of ['9999-12-31', new Date(8.64e15)])
    expect([late, await count({ since: late }), await count({ until: late })]).toEqual([late, 0, 1]);
  for (const since of [new Date(Number.NaN), '2026-02-30'])
    await expect(count({ since })).rejects.toThrow('not a date');
});
