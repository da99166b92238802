import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { feedOf, rss, story } from '../helpers/feeds.js';
import { ARCHIVES, DAY, ON_POSTGRES, SOURCES, world } from '../helpers/root.js';

const column = (w, query) => w.root.database().prepare(query).pluck().all();

test('old digests go, but each channel keeps those that decide repeats and one for a retry', async () => {
  const w = await world({}, { settings: { repeat_window: 2 } });
  await w.store.digests.record('news', [], { id: 'w1', channel: 'weekly' });
  for (const id of ['d1', 'd2', 'd3', 'd4']) await w.store.digests.record('news', [], { id });
  const keptAfter = async (wait) => {
    w.clock.advance(wait);
    await w.store.prune();
    return column(w, 'SELECT digest_id FROM digest ORDER BY digest_seq').join();
  };
  expect([await keptAfter(29 * DAY), await keptAfter(2 * DAY)]).toEqual(['w1,d1,d2,d3,d4', 'w1,d2,d3,d4']);
});

test('the event_id of an edited headline is accepted for 30 days', async () => {
  const w = await world({ a: feedOf('one') });
  await w.refresh();
  const [{ event_id }] = (await w.store.events('news')).events;
  w.serve('a', rss([story('one', { title: 'Edited' })]));
  await w.force();
  const recordAfter = async (wait) => {
    w.clock.advance(wait);
    await w.store.prune();
    return w.store.digests.record('news', [event_id]);
  };
  expect((await recordAfter(29 * DAY)).recorded).toBe(1);
  await expect(recordAfter(2 * DAY)).rejects.toMatchObject({ code: 'not_found' });
});

test('a topic whose file cannot be read loses nothing', async () => {
  const w = await world({ a: feedOf('one'), b: feedOf('two') });
  w.root.setSources([], 'other');
  await w.refresh();
  w.serve('a', rss([story('one', { title: 'Edited' })]));
  await w.force();
  await w.store.sources.remove('news', 'b');
  w.root.write(SOURCES, '{');
  w.clock.advance(31 * DAY);
  expect(await w.store.prune()).toMatchObject({ items: 0, sources: 0, problems: [{}] });
  expect(column(w, 'SELECT count(*) FROM former_event')).toEqual([1]);
});

test('sources that come back in the middle of a cleanup stay', async () => {
  const w = await world({ a: feedOf(...Array(600).keys()), back: feedOf('two'), empty: 500 });
  await w.refresh();
  w.root.setSources([]);
  await w.refresh();
  w.clock.advance(31 * DAY);
  // Stands for another process, which writes between two of the cleanup's transactions.
  w.root.database().exec(`CREATE TRIGGER meanwhile AFTER DELETE ON source_item
    BEGIN UPDATE source SET removed_at = NULL WHERE id != 'a'; END`);
  expect(await w.store.prune()).toMatchObject({ items: 600, sources: 1 });
  expect(column(w, 'SELECT id FROM source ORDER BY id')).toEqual(['back', 'empty']);
});

test('the search index gives back the room of pruned items', async () => {
  const w = await world({ a: feedOf(...Array(300).keys()) });
  await w.refresh();
  const indexBytes = () => column(w, 'SELECT sum(length(block)) FROM item_search_data')[0];
  const full = indexBytes();
  await w.store.sources.remove('news', 'a');
  w.clock.advance(31 * DAY);
  await w.store.prune();
  expect(indexBytes()).toBeLessThan(full / 10);
});

// A shared store puts a missing folder back.
test.skipIf(ON_POSTGRES)('a dry run deletes no archive, and marks no source of a deleted topic', async () => {
  const w = await world({ a: feedOf('one') });
  w.root.setSources(w.sources, 'other');
  await w.refresh();
  w.serve('a', feedOf('two'));
  await w.force();
  w.root.write('store.json', { keep_archives: 1 });
  rmSync(w.root.file('topics/other'), { recursive: true });
  expect((await w.store.prune({ dryRun: true })).archives).toBe(1);
  expect(w.root.list(ARCHIVES)).toHaveLength(2);
  expect(column(w, 'SELECT count(removed_at) FROM source')).toEqual([0]);
});
