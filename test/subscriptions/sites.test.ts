import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { command } from '../helpers/command.js';
import { dataRoot, SOURCES, world } from '../helpers/root.js';
import { feedServer } from '../helpers/server.js';

const post = (n) =>
  `<article class="post"><h2><a href="/news/${n}">Model ${n} is out &amp; free</a></h2><time datetime="2026-05-0${n}T10:00:00Z">May</time><p>Notes on ${n}.</p></article>`;
const page = (body) =>
  `<!doctype html><title>Lab</title><nav><a href="/">Home</a><a href="/jobs">Jobs</a><a href="/about">About</a></nav><main>${body}</main>`;
const NEWS = page([4, 3, 2, 1].map(post).join(''));
const FIELDS = { title: 'h2', url: 'a@href', published_at: 'time@datetime', description: 'p' };
const HOT = '{"data": {"list": [{"target": {"id": 1934567890123456789, "title": "芯片出口新规"}}]}}';
const eventsOf = async (w) => (await w.store.events('news')).events;

test('a page is read by selectors, and a redesign is a failure that names the selector', async () => {
  const w = await world({ a: NEWS }, { keys: { type: 'html', items: 'article.post', fields: FIELDS } });
  await w.refresh();
  expect((await eventsOf(w))[0]).toMatchObject({
    title: 'Model 4 is out & free',
    url: w.server.url('/news/4'),
    description: 'Notes on 4.',
    published_at: '2026-05-04T10:00:00Z',
  });
  w.serve('a', page([5, 4, 3, 2].map(post).join('')));
  expect(await w.force()).toMatchObject({ new: 1 });

  w.serve('a', NEWS.replaceAll('"post"', '"card"'));
  expect(await w.force()).toMatchObject({ outcome: 'failed', error: expect.stringContaining('article.post') });
  w.serve('a', NEWS.replaceAll('h2', 'h3'));
  expect(await w.force()).toMatchObject({ outcome: 'failed', error: expect.stringContaining('"h2"') });
  expect(await w.titles()).toHaveLength(4);
});

test('a selector from the inspector has tbody, and the first link gives title and address', async () => {
  const table = '<table><tr><th>Name</th></tr><tr><td><a href="v2">Version 2</a> <a href="/x">notes</a></table>';
  const w = await world({ a: page(table) }, { keys: { type: 'html', items: 'table > tbody > tr:has(td)' } });
  await w.refresh();
  expect(await eventsOf(w)).toMatchObject([{ title: 'Version 2', url: w.server.url('/v2') }]);
});

test('JSON is read by paths, and an id too long for a number stays whole', async () => {
  const fields = { title: 'target.title', url: 'https://example.com/q/{target.id}', guid: 'target.id' };
  const w = await world({ a: HOT }, { keys: { type: 'json', items: 'data.list', fields } });
  await w.refresh();
  expect(await eventsOf(w)).toMatchObject([
    { title: '芯片出口新规', url: 'https://example.com/q/1934567890123456789' },
  ]);
  w.serve('a', HOT.replace('list', 'rows'));
  expect(await w.force()).toMatchObject({ outcome: 'failed', error: expect.stringContaining('data.list') });
});

test('a sitemap with news entries is a feed', async () => {
  const w = await world({
    a: `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:news="http://www.google.com/schemas/sitemap-news/0.9">
      <url><loc>https://paper.example/about</loc></url>
      <url><loc>https://paper.example/1</loc><news:news><news:publication><news:name>Paper</news:name></news:publication>
      <news:publication_date>2026-05-16T09:00:00+08:00</news:publication_date><news:title>Port reopens</news:title></news:news></url></urlset>`,
  });
  await w.refresh();
  expect(await eventsOf(w)).toMatchObject([
    { title: 'Port reopens', url: 'https://paper.example/1', published_at: '2026-05-16T01:00:00Z' },
  ]);
});

test('a host program whose own adapter is called html keeps it', async () => {
  const adapters = { html: async () => [{ title: 'From the adapter' }] };
  const w = await world({ a: NEWS }, { keys: { type: 'html' }, adapters });
  await w.refresh();
  expect(await w.titles()).toEqual(['From the adapter']);
});

test('a wrong field or selector is named', async () => {
  const w = await world({ a: NEWS }, { keys: { type: 'html', items: 'article', fields: { titel: 'h2' } } });
  expect((await w.store.refresh()).problems).toMatchObject([
    { message: expect.stringContaining('may have only title') },
  ]);
  await expect(w.store.sources.preview(w.server.url('/a'), { items: 'a[' })).rejects.toThrow('not valid CSS');
});

test('preview suggests selectors and writes nothing, and add takes the same flags', async () => {
  const server = await feedServer({ '/news': NEWS, '/hot': HOT });
  const root = dataRoot([]);
  const run = (...args) => command(root, ['source', ...args]);

  const [best] = (await run('preview', server.url('/news'), '--json')).json().suggestions;
  expect(best).toMatchObject({ items: expect.stringContaining('article.post'), count: 4 });
  expect((await run('preview', server.url('/hot'), '--json')).json().suggestions).toMatchObject([
    { items: 'data.list', fields: { title: 'target.title' } },
  ]);
  const refused = await run('add', 'news', server.url('/news'));
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('article.post') });

  const flags = ['--items', best.items, '--field', 'description=p', '--field', 'author=.byline'];
  const shown = await run('preview', server.url('/news'), ...flags);
  expect(shown.stdout).toContain('Model 4 is out & free');
  expect(shown.stdout + shown.stderr).toContain('.byline');
  expect([root.json(SOURCES), readdirSync(`${root.path}/topics/news`)]).toEqual([
    { sources: [] },
    ['sources.json'],
  ]);

  expect(await run('add', 'news', server.url('/news'), '--id', 'lab', ...flags)).toMatchObject({ code: 0 });
  expect(root.json(SOURCES).sources).toMatchObject([
    { id: 'lab', type: 'html', items: best.items, fields: { description: 'p' } },
  ]);
});

test('a stranger cannot preview a private address', async () => {
  const w = await world({ a: NEWS });
  const preview = w.store.sources.preview(w.server.url('/a'), { items: 'article', untrusted: true });
  await expect(preview).rejects.toThrow('public');
  expect(w.server.requests).toEqual([]);
});

test('a site keeps the selectors that are not given anew with its address', async () => {
  const w = await world({ a: NEWS }, { keys: { type: 'html', items: 'article.post', fields: FIELDS } });
  const entry = () => w.root.json(SOURCES).sources[0];
  w.serve('b', NEWS);
  await w.store.sources.replace('news', 'a', w.server.url('/b'), { items: undefined, fields: undefined });
  expect(entry()).toMatchObject({ type: 'html', items: 'article.post', fields: FIELDS });

  w.serve('b', NEWS.replaceAll('"post"', '"card"').replaceAll('h2', 'h3'));
  await expect(w.store.sources.replace('news', 'a', w.server.url('/b'))).rejects.toThrow('"article.post"');
  await w.store.sources.replace('news', 'a', w.server.url('/b'), { items: '.card', fields: { title: 'h3' } });
  expect(entry()).toMatchObject({ items: '.card', fields: { ...FIELDS, title: 'h3' } });
});

test.each([
  ['table', (link) => `<tr><td>1</td><td><a href="/tag">Tag</a></td><td>${link}</td><td>May</td></tr>`],
  ['ul', (link) => `<li><a href="/tag">Tag</a> ${link}</li>`],
  ['div', (link) => `<div class="card"><div><a href="/tag">Tag</a></div><h3>${link}</h3></div>`],
  ['div', (link) => `<div class="card"><a href="/tag">Tag</a>${link.replace(/>(.*)</, '><h3>$1</h3><')}</div>`],
])('the first suggestion for a %s whose items begin with a tag gives the headlines', async (list, item) => {
  const links = [1, 2, 3, 4].map((n) => `<a href="/news/${n}">Model ${n} is out and free for all</a>`);
  const w = await world({ a: page(`<${list}>${links.map(item).join('')}</${list}>`) });
  const [{ items, fields }] = (await w.store.sources.preview(w.server.url('/a'))).suggestions;
  expect((await w.store.sources.preview(w.server.url('/a'), { items, fields })).items).toMatchObject(
    [1, 2, 3, 4].map((n) => ({ title: `Model ${n} is out and free for all`, url: w.server.url(`/news/${n}`) })),
  );
});

test('JSON items with no title where it is usual say which field to give', async () => {
  const w = await world({ a: HOT }, { keys: { type: 'json', items: 'data.list' } });
  expect((await w.refresh()).error).toContain('fields.title');
});
