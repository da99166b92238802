import { expect, test } from 'vitest';
import { feedOf } from '../helpers/feeds.js';
import { DAY, MINUTE, world } from '../helpers/root.js';
import { hang } from '../helpers/server.js';

/** Starts the scheduler. The result moves the clock, lets it work, and counts the requests for `path`. */
async function counting(w, path) {
  const scheduler = await w.store.startScheduler();
  return async (wait) => {
    w.clock.advance(wait);
    await scheduler.runNow();
    return w.server.count(path);
  };
}

const rateLimited = () => world({ a: 429, b: feedOf('two') }, { settings: { per_host: 1 } });

test('a source that a 429 held back is left alone for a minute', async () => {
  const countAfter = await counting(await rateLimited(), '/b');
  expect([await countAfter(0), await countAfter(MINUTE - 1000), await countAfter(1000)]).toEqual([0, 0, 1]);
});

test('that minute does not become a day when the clock goes back', async () => {
  const w = await rateLimited();
  const countAfter = await counting(w, '/b');
  await countAfter(0);
  w.serve('a', feedOf('one'));
  expect(await countAfter(-DAY)).toBe(1);
});

test('a source whose result could not be stored is fetched again after a minute', async () => {
  const w = await world({ a: feedOf('one') });
  w.root.database().exec("CREATE TRIGGER broken BEFORE INSERT ON fetch_log BEGIN SELECT RAISE(ABORT, 'no'); END");
  const countAfter = await counting(w, '/a');
  expect([await countAfter(0), await countAfter(MINUTE - 1000), await countAfter(1000)]).toEqual([1, 1, 2]);
});

test('a fetch that is cut off by stopping is no error', async () => {
  const w = await world({ a: hang });
  const errors = [];
  const scheduler = await w.store.startScheduler({ onError: (error) => errors.push(error) });
  await w.server.seen('/a');
  await scheduler.stop();
  expect(errors).toEqual([]);
});
