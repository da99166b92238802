import { expect, test } from 'vitest';
import { dataRoot, testClock } from '../helpers/root.js';

const WEB = { id: 'web', type: 'runtime-retrieval' };
const data = { items: [{ title: 'Pushed', published_at: '2026-05-17 12:00' }] };

const storeWith = (...sources) => dataRoot(sources).open({ clock: testClock() });

test('by default a push goes to no disabled source, and to no feed that is named "ingest"', async () => {
  const store = await storeWith({ ...WEB, enabled: false }, { id: 'ingest', url: 'feed.xml' });
  expect(await store.ingest('news', { data })).toMatchObject({ source_id: 'ingest-pushed', warnings: [] });
});

test('a push to a disabled source is stored, with a warning', async () => {
  const store = await storeWith({ ...WEB, enabled: false });
  expect(await store.ingest('news', { data, source: 'web' })).toMatchObject({
    stored: 1,
    warnings: [expect.stringContaining('disabled')],
  });
});

test('a push brings a removed source back', async () => {
  const store = await storeWith(WEB);
  await store.sources.remove('news', 'web');
  await store.ingest('news', { data, source: 'web' });
  expect((await store.events('news')).events).toMatchObject([{ source_id: 'web' }]);
});

test("a date without a zone is in the source's timezone", async () => {
  const store = await storeWith({ ...WEB, timezone: 'Asia/Shanghai' });
  await store.ingest('news', { data });
  expect((await store.events('news')).events).toMatchObject([{ published_at: '2026-05-17T04:00:00Z' }]);
});

test("the source's header values are masked in a pushed error", async () => {
  const store = await storeWith({ ...WEB, headers: { 'X-Key': 'hush-hush' } });
  expect((await store.ingest('news', { error: 'bad key hush-hush' })).error).toBe('bad key ***');
});
