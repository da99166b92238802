import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { PROJECT, start } from '../helpers/command.js';
import { feedOf, rss, story } from '../helpers/feeds.js';
import { DAY, dataRoot, world } from '../helpers/root.js';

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

test('new and updated items come in commit order, in pages', async () => {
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

test('a follower misses nothing and sees nothing twice while other processes write', async () => {
  const root = dataRoot([]);
  const store = await root.open();
  const pushes = (source) => `
    import { openStore } from './dist/index.js';
    const store = await openStore({ dataRoot: ${JSON.stringify(root.path)} });
    for (let n = 0; n < 25; n++) {
      await store.ingest('news', { source: '${source}', data: { items: [0, 1].map((i) => ({ title: '${source}' + (2 * n + i) })) } });
    }
    await store.close();`;
  let writing = true;
  const writers = [...'ab'].map((source) =>
    start(process.execPath, ['--input-type=module', '-e', pushes(source)], { cwd: PROJECT }),
  );
  const ended = Promise.all(writers.map(({ done }) => done)).finally(() => {
    writing = false;
  });
  const seen = [];
  let pagesAmidWrites = 0;
  for (let after: string | undefined, more = true; more; await nextTurn()) {
    const wasWriting = writing;
    const page = await store.changes('news', { after, limit: 3 });
    seen.push(...page.events.map(({ title }) => title));
    if (page.events.length > 0 && !page.has_more) pagesAmidWrites++;
    after = page.cursor;
    more = wasWriting || page.has_more;
  }
  expect((await ended).map(({ stderr }) => stderr)).toEqual(['', '']);
  expect(pagesAmidWrites).toBeGreaterThan(2);
  for (const source of 'ab') {
    expect(seen.filter((title) => title.startsWith(source))).toEqual([...Array(50).keys()].map((n) => source + n));
  }
});

test('what came with the first fetch is backlog, until it is edited', async () => {
  const w = await world({ a: feedOf('one', 'two'), b: rss([]) }, { keys: { allow_empty: true } });
  await w.refresh();
  w.serve('a', rss([story('one'), story('two', { text: 'edited' }), story('three')]));
  w.serve('b', feedOf('four'));
  await w.force();
  expect((await w.store.changes('news')).events.map(({ backlog }) => backlog)).toEqual([
    true,
    false,
    false,
    false,
  ]);
});
