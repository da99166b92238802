import { expect, test } from 'vitest';
import { world } from '../helpers/root.js';

const TITLES = ['港口今晨恢复通航', '新款芯片开始量产', '北方迎来大范围降雪', '马拉松报名人数创新高'];
const link = (i) => `https://hot.example/${i}`;
const rows = (make) => TITLES.map(make);
const POSTS = rows((title, i) => ({ title, url: link(i) }));
const MENU = ['Home', 'World', 'Sport', 'Tech', 'Jobs', 'About'].map((name) => ({ name, url: `/${name}` }));
const json = JSON.stringify;
const page = (body) => `<!doctype html><html><body><div id="app"></div>${body}</body></html>`;
const LONG = '这是一段比标题长得多的摘要，讲述事情的经过和各方的回应。'.repeat(3);

test.each([
  [
    'a list inside a list',
    json({
      data: {
        tabs: MENU,
        cards: [
          {
            text: '热搜榜',
            content: rows((word, i) => ({
              desc: LONG + i,
              hotScore: `49${i}`,
              img: `https://i.example/${i}`,
              rawUrl: link(i),
              word,
            })),
          },
        ],
      },
    }),
    {
      items: 'data.cards.0.content',
      fields: { title: 'word', url: 'rawUrl', description: 'desc', image_url: 'img' },
    },
  ],
  [
    'a list under a heading row',
    json({
      idlist: [
        {
          newslist: [
            { id: 'TIP', tip: '每10分钟更新' },
            ...rows((title, i) => ({ id: `2026A0${i}`, title, url: link(i), timestamp: 1779004800 + i })),
          ],
        },
      ],
    }),
    { items: 'idlist.0.newslist', fields: { title: 'title', published_at: 'timestamp' } },
  ],
  [
    'keys that say nothing',
    json({
      r: rows((t, i) => ({
        k: `a9f${i}c77d0e1b2a9f3c77d0e1b2`,
        c: '社会',
        d: LONG + i,
        t,
        u: link(i),
        w: `${i + 1}小时前`,
      })),
    }),
    { items: 'r', fields: { title: 't', url: 'u', published_at: 'w' } },
  ],
  [
    'nested fields',
    json({
      data: rows((text, i) => ({
        author: { name: `作者的名字很长很长${i}`, url: `/u/${i}` },
        target: { title_area: { text }, link: { url: link(i) } },
      })),
    }),
    { items: 'data', fields: { title: 'target.title_area.text', url: 'target.link.url' } },
  ],
  [
    'rows as arrays',
    json(rows((title, i) => [i, title, link(i)])),
    { items: '$', fields: { title: '1', url: '2' } },
  ],
  [
    'a table by id',
    json({ 'v1.posts': Object.fromEntries(POSTS.map((it, i) => [`p${i}`, it])) }),
    { items: '["v1.posts"]' },
  ],
  ['a callback', `/**/ typeof cb === 'function' && cb(${json({ data: POSTS })});`, { items: 'data' }],
  ['a guarded callback', `try{cb(${json({ data: POSTS })});}catch(e){}`, { items: 'data' }],
  ['a first line', `)]}',\n${json({ list: POSTS })}`, { items: 'list' }],
  ['an endless loop', `for (;;);${json(POSTS)}`, { items: '$' }],
  [
    'a script of JSON',
    page(
      `<script id="__NEXT_DATA__" type="application/json">${json({ props: { menu: MENU, pageProps: { posts: POSTS } } })}</script>`,
    ),
    { items: 'props.pageProps.posts' },
  ],
  [
    'an object in a script',
    page(
      `<script>{{ broken</script><script>a=${'['.repeat(300)}${']'.repeat(300)}</script><script>window.S={user:undefined,on:!0,div:${json(POSTS).replaceAll('"', "'")}};(function(){throw 1})()</script>`,
    ),
    { items: '$.div' },
  ],
  [
    'a string in a script',
    page(`<script>var s=JSON.parse(${json(json({ hot: POSTS }))})</script>`),
    { items: 'hot' },
  ],
  ['one of two variables', page(`<script>var menu=${json(MENU)}, hot=${json(POSTS)}</script>`), { items: 'hot' }],
  ['a comment', page(`<!--s-data:${json({ hot: POSTS })}-->`), { items: 'hot' }],
])('%s is suggested, and the suggestion works', async (_, body, expected) => {
  const w = await world({});
  w.serve('hot', body);
  const url = w.server.url('/hot');
  const [best] = (await w.store.sources.preview(url)).suggestions;
  expect(best).toMatchObject({ ...expected, count: 4, titles: TITLES.slice(0, 3) });
  await w.store.sources.add('news', url, { items: best.items, fields: best.fields });
  await w.force();
  expect((await w.store.events('news')).events).toMatchObject(POSTS);
  expect((await w.status()).type).toBe('json');
});

test('the link for people and the day of publication are preferred', async () => {
  const releases = [1, 2, 3].map((n) => ({
    url: `https://api.example/${n}`,
    html_url: link(n),
    name: `v1.${n}`,
    body: `Mends a great many things, part ${n}`,
    created_at: `2026-01-0${n}`,
    published_at: `2026-02-0${n}`,
  }));
  const w = await world({ a: json(releases) });
  const [{ fields }] = (await w.store.sources.preview(w.server.url('/a'))).suggestions;
  expect(fields).toEqual({ title: 'name', url: 'html_url' });
});

test('a list of words without links is found', async () => {
  const realtime = rows((word, rank) => ({ word_scheme: `#${word}#`, label_name: '新', note: word, word, rank }));
  const w = await world({ a: json({ data: { realtime } }) });
  expect((await w.store.sources.preview(w.server.url('/a'))).suggestions).toMatchObject([
    { items: 'data.realtime', fields: { title: 'word' } },
  ]);
});

test.each([`cb({"data": ${json(POSTS)}`, `{"data": ${json(POSTS)}`, page('<p>Gone</p>')])(
  'a reply that is cut short or has no JSON is a failure',
  async (body) => {
    const w = await world({ a: body }, { keys: { type: 'json', items: 'data' } });
    expect(await w.refresh()).toMatchObject({
      outcome: 'failed',
      error: expect.stringContaining('not valid JSON'),
    });
  },
);

test('a printed date is suggested', async () => {
  const cards = rows(
    (title, i) => `<li><a href="/${i}">${title}</a><span>12:3${i}</span><span>${i + 1}小时前</span>`,
  );
  const w = await world({ a: page(`<ul class="news">${cards.join('')}</ul>`) });
  const [{ fields }] = (await w.store.sources.preview(w.server.url('/a'))).suggestions;
  expect(fields).toEqual({ published_at: 'span:nth-of-type(2)' });
});

test.each([
  ['<img src="/real.jpg" data-id="7" data-fallback="/other.jpg">', '/real.jpg'],
  ['<img src="/grey.png" data-original="/real.jpg">', '/real.jpg'],
  ['<img src="data:image/gif;base64,R0lG" data-actualsrc="/real?id=1">', '/real?id=1'],
  ['<img data-srcset="/small.jpg 300w, /w_9,h_6/real.jpg 900w">', '/w_9,h_6/real.jpg'],
  ['<img src="/img/placeholder.svg" srcset="/real.jpg 2x,/small.jpg 1x">', '/real.jpg'],
  ['<img src="/grey.png"> <noscript><img src="/real.jpg"></noscript>', '/real.jpg'],
  ['<picture><source srcset="/real.webp"><img src="/blank.gif"></picture>', '/real.webp'],
  ['<img src="/loading-dock.jpg">', '/loading-dock.jpg'],
  ['<img src="/loading.gif">', null],
])('the picture of %s', async (markup, path) => {
  const w = await world({ a: page(`<li><a href="/1">One</a>${markup}</li>`) });
  const { items } = await w.store.sources.preview(w.server.url('/a'), {
    items: 'li',
    fields: { image_url: 'img' },
  });
  expect(items[0].image_url).toBe(path && w.server.url(path));
});

test('a sitemap index names its children, those with news first', async () => {
  const names = [...Array.from({ length: 20 }, (_, i) => `pages-${i}`), 'news'];
  const children = names.map((name) => `<sitemap><loc>https://paper.example/${name}.xml</loc></sitemap>`);
  const w = await world({ a: `<?xml version="1.0"?><sitemapindex>${children.join('')}</sitemapindex>` });
  const message = /sitemap index.*: https:\/\/paper.example\/news.xml, \S+pages-0.xml, .*xml and \d+ others/;
  expect((await w.refresh()).error).toMatch(message);
  await expect(w.store.sources.preview(w.server.url('/a'))).rejects.toThrow(message);
});
