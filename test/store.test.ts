import { expect, test } from 'vitest';
import { openStore } from '../src/index.js';
import { feedOf, rss, story } from './helpers/feeds.js';
import { DAY, START, world } from './helpers/root.js';

function methodsOf(object, prefix = '') {
  return Object.entries(object).flatMap(([name, value]) => {
    if (typeof value === 'function') return name === 'close' ? [] : [[prefix + name, value]];
    return typeof value === 'object' ? methodsOf(value, `${name}.`) : [];
  });
}

test('whatever a method is called with, it resolves or rejects with a StoreError', async () => {
  const w = await world({ a: feedOf('one') });
  await w.refresh();
  const odd = [
    undefined,
    null,
    true,
    [null],
    { scores: 5, file: {}, onError: 1 },
    () => {},
    Symbol('odd'),
    new Date(Number.NaN),
  ];
  for (const [name, method] of methodsOf(w.store)) {
    for (const before of [[], ['news'], ['news', 'nothing'], ['news', []], ['news', 'nothing', 'feed.xml']]) {
      for (const value of odd) {
        if (name === 'backup' && before.length > 0) continue;
        const error = await method(...before, value).then(
          (result) => void result.stop?.(),
          (thrown) => thrown,
        );
        expect(error?.name ?? 'StoreError', `${name}: ${error?.stack}`).toBe('StoreError');
      }
    }
  }
});

test.each([
  ['ingest with nothing', (store) => store.ingest('t')],
  ['a topic that is no text', (store) => store.events({})],
  ['values that are no list', (store) => store.sql('SELECT ?', 'x')],
  ['a listener that is no function', (store) => store.startScheduler({ onError: 'log' })],
  ['an invalid date', (store) => store.search('x', { since: new Date(Number.NaN) })],
  ['a data root that is no text', () => openStore({ dataRoot: 5 })],
  ['a clock that is no function', () => openStore({ clock: new Date() })],
])('%s is invalid input', async (_, call) => {
  await expect(call((await world({})).store)).rejects.toMatchObject({ code: 'invalid_input' });
});

test('scores may be a Map, times a Date, and lists frozen', async () => {
  const w = await world({ a: rss([story('new', { date: START }), story('old', { date: START - 3 * DAY })]) });
  await w.store.refresh({ topics: Object.freeze(['news']) });
  const [, old] = (await w.store.events('news')).events;
  const { events } = await w.store.digests.rank('news', {
    scores: new Map([
      [old.event_id, 9],
      ['0123456789ab', null],
    ]),
  });
  expect(events[0]).toMatchObject({ event_id: old.event_id, base_score: 9 });
  expect((await w.store.digests.record('news', Object.freeze([old.event_id]))).recorded).toBe(1);

  const yesterday = new Date(START - DAY);
  expect((await w.store.search('story', { until: yesterday })).events).toMatchObject([{ event_id: old.event_id }]);
  const query = 'SELECT event_id FROM source_item WHERE published_at < ?';
  expect(await w.store.sql(query, [yesterday])).toEqual([{ event_id: old.event_id }]);
});
