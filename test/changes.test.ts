import { expect, test } from 'vitest';
import { feedOf, rss, story } from './helpers/feeds.js';
import { DAY, world } from './helpers/root.js';

function follower(w) {
  let after: string | undefined;
  return async (limit = 100) => {
    const page = await w.store.changes('news', { after, limit });
    after = page.cursor;
    return [
      ...page.events.map(({ description }) => description.split(' ').pop()),
      ...(page.has_more ? ['more'] : []),
    ];
  };
}

test('new and updated items come in commit order, in pages, while others write', async () => {
  const w = await world({ a: feedOf('one', 'two', 'three') });
  w.root.setSources(w.sources, 'other');
  await w.refresh();
  const next = follower(w);
  expect(await next(2)).toEqual(['one.', 'two.', 'more']);
  w.serve(
    'a',
    rss([
      story('four'),
      story('one', { text: 'edited' }),
      story('two', { link: 'https://news.example/two?utm_source=x' }),
    ]),
  );
  await (await w.root.open({ clock: w.clock })).refresh({ force: true });
  expect(await next()).toEqual(['three.', 'four.', 'edited']);
  await w.force();
  expect(await next()).toEqual([]);
});

test('a cursor stays good after the newest items are pruned', async () => {
  const w = await world({ a: feedOf('one'), b: feedOf('two', 'three') }, { settings: { concurrency: 1 } });
  await w.refresh();
  const next = follower(w);
  await next();
  w.root.setSources([w.sources[0]]);
  await w.refresh();
  w.clock.advance(31 * DAY);
  expect((await w.store.prune()).items).toBe(2);
  w.serve('a', feedOf('four'));
  await w.refresh();
  expect(await next()).toEqual(['four.']);
});

test.each(['abc', '-1', '1.5', '999'])('%s is no cursor', async (after) => {
  const w = await world({ a: feedOf('one') });
  await expect(w.store.changes('news', { after })).rejects.toMatchObject({
    code: 'invalid_input',
    message: expect.stringContaining('cursor'),
  });
});
