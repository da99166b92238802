import { expect, test } from 'vitest';
import { command } from '../helpers/command.js';
import { feedOf } from '../helpers/feeds.js';
import { SOURCES, world } from '../helpers/root.js';

const post = (n) =>
  `<article data-id="${n}"><h2><a href="/news/${n}">Model ${n} is out and free for all</a></h2><time>2025-11-0${n}</time><p>Notes on ${n}.</p></article>`;
const page = (...numbers) => `<!doctype html><title>Lab</title><main>${numbers.map(post).join('')}</main>`;
const redesigned = (html) =>
  html
    .replaceAll('article', 'section')
    .replaceAll('h2', 'h3')
    .replace(/(<\/?)(?:time|p)>/g, '$1span>');
const FIELDS = { title: 'h2', published_at: 'time', description: 'p' };
const site = (fields = {}) => ({ keys: { type: 'html', items: 'article', fields: { ...FIELDS, ...fields } } });
const REPAIR = { items: 'section', fields: { title: 'h3' } };
const stored = async (w) =>
  (await w.store.events('news')).events.map((it) => [it.item_id, it.published_at, it.description]);

test.each([
  ['dates and summaries', {}, (html) => html],
  ['guids too', { guid: '@data-id' }, (html) => html.replaceAll('data-id', 'data-key')],
  ['its links too', {}, (html) => html.replaceAll('/news/', '/posts/')],
])('a redesign that loses %s blanks nothing, and warns until it is repaired', async (_, fields, change) => {
  const w = await world({ a: page(3, 2, 1) }, site(fields));
  await w.refresh();
  const before = await stored(w);
  w.serve('a', change(redesigned(page(4, 3, 2, 1))));
  const { warnings } = await w.store.sources.replace('news', 'a', w.server.url('/a'), REPAIR);
  expect(warnings.join()).toMatch(/published_at at "time".*description at "p"/);
  expect(await w.force()).toMatchObject({ new: 1, updated: 0 });
  w.serve('a', `${change(redesigned(page(4, 3, 2, 1)))} `);
  expect(await w.force()).toMatchObject({ new: 0, updated: 0 });
  expect((await stored(w)).slice(1)).toEqual(before);
  expect((await w.status()).warnings).toEqual([
    { kind: 'unmatched', message: expect.stringMatching(/"time".*"p"/) },
  ]);

  w.serve('a', page(4, 3, 2, 1));
  w.root.setSources(w.sources);
  await w.force();
  expect((await w.status()).warnings).toEqual([]);
});

test('a JSON list keeps what its paths no longer find, and takes a real edit', async () => {
  const list = (item) => JSON.stringify([{ title: 'One', url: 'https://example.com/1', ...item }]);
  const keys = { type: 'json', items: '$', fields: { published_at: 'at' } };
  const w = await world({ a: list({ at: '2025-11-01', summary: 'First.' }) }, { keys });
  await w.refresh();
  const [before] = await stored(w);
  w.serve('a', list({ when: '2025-11-01', blurb: 'First.' }));
  await w.force();
  expect([await stored(w), (await w.status()).warnings]).toMatchObject([[before], [{ kind: 'unmatched' }]]);
  w.serve('a', list({ summary: 'Second.' }));
  await w.force();
  expect(await stored(w)).toEqual([[before[0], before[1], 'Second.']]);
});

test('an old selector that fails under new items costs no other', async () => {
  const w = await world({ a: page(2, 1).replaceAll('article', 'section').replaceAll('h2', 'h3') }, site());
  const { warnings } = await w.store.sources.replace('news', 'a', w.server.url('/a'), { items: 'section' });
  expect(w.root.json(SOURCES).sources[0].fields).toEqual({ published_at: 'time', description: 'p' });
  expect(warnings).toEqual([expect.stringContaining('"h2" (title)')]);
});

test('a site becomes a feed only by the address of the feed', async () => {
  const w = await world({ a: redesigned(page(3, 2, 1)) }, site());
  w.serve('feed.xml', feedOf('job'));
  const [address, feed] = [w.server.url('/a'), w.server.url('/feed.xml')];
  await expect(w.store.sources.replace('news', 'a', address)).rejects.toThrow(`has a feed at ${feed}`);
  expect(w.root.json(SOURCES).sources).toEqual(w.sources);
  expect((await w.store.sources.replace('news', 'a', feed)).warnings.join()).toContain('selectors were taken out');
  expect(w.root.json(SOURCES).sources).toEqual([{ id: 'a', type: 'rss', url: feed }]);
});

test('a feed that is found in place of a page is named, with the selectors for the page', async () => {
  const w = await world({});
  w.serve('press', page(4, 3, 2, 1));
  w.serve('feed.xml', feedOf('job'));
  for (const words of ['preview', 'add news']) {
    const { stderr } = await command(w.root, `source ${words} ${w.server.url('/press')}`);
    expect(stderr).toContain(`${w.server.url('/feed.xml')} ("Test feed")`);
    expect(stderr).toContain('--items');
  }
});
