import { expect, test } from 'vitest';
import { atom, feedOf, rss, story } from '../helpers/feeds.js';
import { DAY, HOUR, LATEST, MINUTE, START, world } from '../helpers/root.js';

const undated = (names) => feedOf(...names);
const dated = (names, hoursAgo) =>
  rss([...names].map((name, i) => story(name, { date: START - hoursAgo[i] * HOUR })));
const batch = (names) => dated(names, Array(names.length).fill(1));
const warnings = async (w) => (await w.status()).warnings.map(({ kind }) => kind);

async function fetchAfter(w, wait, feed) {
  w.clock.advance(wait);
  w.serve('a', feed);
  return w.force();
}

test('an item keeps its best place through a fall, an edit and a return', async () => {
  const w = await world({ a: undated('abc') });
  await w.refresh();
  await fetchAfter(w, HOUR, undated('cb'));
  await fetchAfter(w, HOUR, rss([story('d'), story('b'), story('c', { text: 'Edited.' }), story('a')]));
  expect(await w.store.sql('SELECT guid, rank, best_rank FROM source_item ORDER BY guid')).toEqual([
    { guid: 'id-a', rank: 4, best_rank: 1 },
    { guid: 'id-b', rank: 2, best_rank: 2 },
    { guid: 'id-c', rank: 3, best_rank: 1 },
    { guid: 'id-d', rank: 1, best_rank: 1 },
  ]);
});

test.each([
  ['<slash:comments>N</slash:comments>'],
  ['<s:comments> N </s:comments>'],
  ['<thr:total>N</thr:total>'],
  ['<link rel="replies" type="application/atom+xml" href="https://news.example/c" thr:count="N"/>'],
])('%s counts comments, and a new count is no update', async (markup) => {
  const feed = (count) =>
    atom(
      `<entry><id>1</id><title>A post</title>${markup.replace('N', count)}</entry>`,
      'xmlns:s="http://purl.org/rss/1.0/modules/slash/"',
    );
  const w = await world({ a: 404 });
  for (const [given, comment_count, added] of [
    ['0', 0, 1],
    ['many', null, 0],
    ['41', 41, 0],
  ]) {
    expect(await fetchAfter(w, HOUR, feed(given))).toMatchObject({ new: added, updated: 0 });
    expect(await w.store.sql('SELECT comment_count FROM source_item')).toEqual([{ comment_count }]);
  }
  expect(w.root.text(LATEST) + JSON.stringify(await w.store.changes('news'))).not.toMatch(
    /comment_count|best_rank|last_seen_at/,
  );
});

test.each([
  ['three undated entries', undated('abc'), {}, true],
  ['two undated entries', undated('ab'), {}, false],
  ['dates in no order', dated('abcde', [3, 1, 5, 2, 4]), {}, true],
  ['dates in order', dated('abcd', [1, 2, 3, 4]), {}, false],
  ['dates in order under a pinned post', dated('abcd', [900, 1, 2, 3]), {}, false],
  ['one date', batch('abcd'), {}, false],
  ['a list that is declared none', undated('abc'), { ranked: false }, false],
  ['a feed that is declared a list', dated('abcd', [1, 2, 3, 4]), { ranked: true }, true],
])('whether it is a hot list: %s', async (_, feed, keys, ranked) => {
  const w = await world({ a: feed }, { keys });
  await w.refresh();
  expect((await w.status()).ranked).toBe(ranked);
});

test('a pushed source is no hot list', async () => {
  const w = await world({});
  await w.store.ingest('news', { data: { items: [...'abc'].map((title) => ({ title })) } });
  expect(await w.status()).toMatchObject({ item_count: 3, ranked: false });
});

test.each([
  ['growing at the top, and then changing places', undated, 'abcd eabc feab feab gfea ghfe hgfe', '++++--+'],
  ['a run that is broken', undated, 'abcd eabc feab fgea hfge ihfg', '++++++'],
  ['wholly new each time', undated, 'abc def ghi jkl mno', '+++++'],
  ['a batch that changes places', batch, 'abc def edf edg', '--++'],
])('a source is judged by how it changes: %s', async (_, feed, fetches, expected) => {
  const w = await world({ a: 404 });
  let seen = '';
  for (const names of fetches.split(' ')) {
    await fetchAfter(w, HOUR, feed(names));
    seen += (await w.status()).ranked ? '+' : '-';
  }
  expect(seen).toBe(expected);
});

test('the report gives a warning that several lists share once', async () => {
  const w = await world({ a: undated('abcde'), b: undated('abcde') });
  await w.refresh();
  w.serve('b', undated('mnopq'));
  await fetchAfter(w, DAY, undated('mnopq'));
  const { report } = await w.store.digests.rank('news');
  expect(report.split('\n').filter((line) => line.includes('cron'))).toEqual([expect.stringMatching(/^- a, b: /)]);
});

test('a list that mostly changed in a day without a fetch earns a warning, until it is fetched often', async () => {
  const w = await world({ a: undated('abcde') });
  await w.refresh();
  await fetchAfter(w, DAY, undated('fgabc'));
  await fetchAfter(w, HOUR, undated('hijkl'));
  expect(await warnings(w)).toEqual([]);
  await fetchAfter(w, DAY, undated('mnohi'));
  await fetchAfter(w, MINUTE, undated('mnohi'));
  expect(await w.status()).toMatchObject({
    healthy: true,
    standing: 'ok',
    warnings: [{ kind: 'turnover', message: expect.stringMatching(/serve.*cron/) }],
  });
  for (let hour = 0; hour < 6; hour++) await fetchAfter(w, HOUR, undated('mnohi'));
  expect(await warnings(w)).toEqual([]);
});

test('a list that is fetched as seldom as its ttl_seconds asks earns no warning', async () => {
  const w = await world({ a: undated('abc') }, { keys: { ttl_seconds: 86_400 } });
  await w.refresh();
  await fetchAfter(w, DAY, undated('def'));
  expect(await warnings(w)).toEqual([]);
});

test('a pinned post does not lengthen the usual gap, nor put off the warning of silence', async () => {
  const feed = dated('abcdefgh', [9000, 1, 1, 1, 2, 3, 4, 5]);
  const w = await world({ a: feed });
  await w.refresh();
  expect(await w.store.sql('SELECT usual_gap_seconds FROM source')).toEqual([{ usual_gap_seconds: 3600 }]);
  await fetchAfter(w, 4 * DAY, feed);
  expect(await warnings(w)).toEqual(['quiet']);
});

test('a source that posts a burst each week is not quiet between two', async () => {
  const feed = dated('abcdefghi', [1, 2, 3, 169, 170, 171, 337, 338, 339]);
  const w = await world({ a: feed });
  await w.refresh();
  await fetchAfter(w, 7 * DAY, feed);
  expect(await warnings(w)).toEqual([]);
  await fetchAfter(w, 8 * DAY, feed);
  expect(await warnings(w)).toEqual(['quiet']);
});
