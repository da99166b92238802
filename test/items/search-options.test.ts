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
