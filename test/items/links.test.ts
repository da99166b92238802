import { expect, test } from 'vitest';
import { linkKey } from '../../src/util/web/links.js';
import { atom, rss } from '../helpers/feeds.js';
import { world } from '../helpers/root.js';
import { reply } from '../helpers/server.js';

test.each([
  'https://m.paper.example/2026/ferry.html',
  'https://amp.paper.example/2026/ferry.html',
  'https://mobile.paper.example/2026/ferry.html?m=1',
  'https://paper.example/amp/2026/ferry.html',
  'https://paper.example/2026/ferry.html/amp/',
  'https://paper.example/2026/ferry.amp.html',
  'https://paper.example/2026/ferry_amp.html',
  'https://paper.example/m/2026/ferry.html',
  'https://paper.example/2026/ferry.html?amp',
  'https://paper.example/2026/ferry.html?outputType=amp',
  'https://www.google.com/amp/s/www.paper.example/2026/ferry.html?amp=1',
  'https://paper-example.cdn.ampproject.org/v/s/paper.example/2026/ferry.html?amp_js_v=0.1&usqp=x#aoh=1',
])('%s is the article itself', (url) => {
  expect(linkKey(url)).toBe(linkKey('https://www.paper.example/2026/ferry.html'));
});

test.each([
  ['https://amp.example/a', 'https://example/a'],
  ['https://github.com/boats/amp', 'https://github.com/boats'],
  ['https://blog.example/tag/amp', 'https://blog.example/tag'],
  ['https://town.example/?m=0&id=3', 'https://town.example/?m=1&id=3'],
  ['https://google.paper.example/amp/s/shop.example/a', 'https://shop.example/a'],
  ['https://shop.example/amp', 'https://shop.example/'],
  ['https://shop.example/amplifiers/one', 'https://shop.example/one'],
  ['https://blog.example/?m=202605', 'https://blog.example/?m=202606'],
  ['https://shop.example/fuse?amp=13', 'https://shop.example/fuse?amp=5'],
])('%s is not %s', (one, other) => {
  expect(linkKey(one)).not.toBe(linkKey(other));
});

function post(id, title, target = `https://forum.example/r/boats/${id}/`) {
  const html = `submitted by <a href="/user/x">/u/x</a> <a href="${target}">[link]</a> <a href="https://forum.example/r/boats/${id}/">[comments]</a>`;
  const content = html.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  return `<entry><id>${id}</id><title>${title}</title><link href="https://forum.example/r/boats/${id}/"/><content type="html">${content}</content></entry>`;
}

test("a forum post's [link] merges it with the article, and is what is fetched", async () => {
  const w = await world({ forum: atom(''), paper: rss([]) });
  const page = w.server.url('/ferry?id=1&part=2');
  const text = 'The island ferry returns to service on Monday after a winter of repairs to its hull. '.repeat(12);
  w.serve(
    'ferry',
    reply(200, { 'content-type': 'text/html' }, `<html><body><article><p>${text}</p></article></body></html>`),
  );
  w.serve(
    'forum',
    atom(post('one', 'Island ferry returns', page.replace('&', '&amp;')) + post('two', 'Which rope?')),
  );
  w.serve('paper', rss([{ title: 'Back on the water at last', link: page }]));
  await w.refresh();

  const { events } = await w.store.digests.rank('news');
  expect(events.map(({ also_in }) => also_in.map(({ match }) => match))).toEqual([['link'], []]);
  const ids = (await w.store.events('news')).events
    .filter((it) => it.source_id === 'forum')
    .map((it) => it.event_id);
  expect((await w.store.item('news', ids)).items.map((item) => item.article_url)).toEqual([page, null]);
  const [fetched] = (await w.store.item('news', [ids[0]], { fetch: true })).items;
  expect(fetched).toMatchObject({
    url: 'https://forum.example/r/boats/one/',
    article: expect.stringContaining('hull'),
  });
});
