import { expect, test } from 'vitest';
import { feedOf } from '../helpers/feeds.js';
import { HOUR, world } from '../helpers/root.js';
import { reply } from '../helpers/server.js';

const edit = (w, keys) => w.root.setSources([{ ...w.sources[0], ...keys }]);

test('an edit to stale_hours applies to what has been fetched already', async () => {
  const w = await world({ a: feedOf('one') });
  await w.refresh();
  w.clock.advance(2 * HOUR);
  w.root.write('store.json', { stale_hours: 1 });
  expect((await w.status()).freshness).toBe('expired');
});

test('a new address ends the warning that the old one has moved', async () => {
  const w = await world({ a: reply(301, { location: '/new' }) });
  w.serve('new', feedOf('one'));
  await w.refresh();
  expect((await w.status()).warnings).toMatchObject([{ kind: 'moved' }]);
  edit(w, { url: w.server.url('/new') });
  expect((await w.status()).warnings).toEqual([]);
});

test('the listener hears of a status that a reset or a push has changed', async () => {
  const changes = [];
  const onStatusChange = ({ from, to }) => changes.push(`${from} > ${to}`);
  const { store } = await world({}, { settings: { degraded_after: 1 }, onStatusChange });
  await store.ingest('news', { error: 'quota' });
  await store.sources.reset('news', 'ingest');
  expect(changes).toEqual(['ok > degraded', 'degraded > ok']);
});
