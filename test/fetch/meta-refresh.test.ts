import { expect, test } from 'vitest';
import { rss } from '../helpers/feeds.js';
import { world } from '../helpers/root.js';
import { reply } from '../helpers/server.js';

const signpost = (content) =>
  reply(200, { 'content-type': 'text/html', etag: '"sign"' }, `<meta http-equiv="refresh" content="${content}">`);
const PAGE = ['Ferry returns to service', 'Harbour board meets today', 'Bridge closes for repairs']
  .map((title, i) => `<li><a href="/${i}">${title}</a></li>`)
  .join('');

test.each([
  ['a feed', {}, rss([{ title: 'One', guid: '1' }]), 1],
  ['a page', { type: 'html', items: 'li' }, PAGE, 3],
])('%s behind a <meta> refresh is read, and never asked for with validators', async (_, keys, body, count) => {
  const w = await world({ a: signpost('0; url=/next') }, { keys });
  w.serve('next', reply(200, { etag: '"next"' }, body));
  expect(await w.refresh()).toMatchObject({ new: count });
  await w.force();
  expect(w.server.requests.map(({ headers }) => headers['if-none-match'])).toEqual(Array(4).fill(undefined));
});

test('a preview suggests the lists of the page that it leads to', async () => {
  const w = await world({ a: signpost('0; url=/next') });
  w.serve('next', `<html><body><ul>${PAGE}</ul>`);
  expect((await w.store.sources.preview(w.server.url('/a'))).suggestions).toMatchObject([{ count: 3 }]);
});

test('a loop ends at the limit on redirects, and a slow refresh is none', async () => {
  const w = await world({ a: signpost('0; url=/next'), slow: signpost('300; url=/home') });
  w.serve('next', signpost('0; url=/a'));
  await w.refresh();
  expect([w.server.count('/a') + w.server.count('/next'), w.server.count('/home')]).toEqual([11, 0]);
});
