import { describe, expect, test } from 'vitest';
import { readFeed } from '../../src/feed/read.js';
import { atom, feedOf, rss } from '../helpers/feeds.js';

function read(body, { charset = undefined, ...reading } = {}) {
  const defaults = { encoding: null, timezone: null, maxItems: null, allowEmpty: false, credentials: [] };
  return readFeed(Buffer.from(body), {
    sourceId: 's',
    baseUrl: 'https://site.example/blog/feed',
    charset,
    now: Date.UTC(2026, 4, 17),
    reading: { ...defaults, ...reading },
  });
}
const item = (xml, header = '') => rss([`<item>${xml}</item>`], header);
const entry = (xml, attributes = '') => atom(`<entry>${xml}</entry>`, attributes);
const jsonFeed = (items) => JSON.stringify({ version: 'https://jsonfeed.org/version/1.1', items });
const RDF =
  'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/" xmlns:d="http://purl.org/dc/elements/1.1/"';
const URL_1 = 'https://a.example/1';
const DATE = '2026-05-17T08:00:00Z';

const CASES = {
  formats: [
    [
      'RSS 0.91 with a DTD',
      `<!DOCTYPE rss SYSTEM "http://dtd.example/rss.dtd"><rss version="0.91"><channel><item><title>A</title></item></channel></rss>`,
      { title: 'A' },
    ],
    [
      'RSS with no version and items outside the channel',
      '<rss><channel/><item><title>A</title></item></rss>',
      { title: 'A' },
    ],
    [
      'RSS 1.0 with its own prefix for Dublin Core',
      `<rdf:RDF ${RDF}><channel/><item rdf:about="urn:1"><d:title>A</d:title><d:date>${DATE}</d:date></item></rdf:RDF>`,
      { title: 'A', guid: 'urn:1', published_at: DATE },
    ],
    [
      'Atom 0.3',
      entry(
        `<title mode="escaped" type="text/html">&lt;b>A&lt;/b></title><issued>${DATE}</issued><content mode="base64">SGk=</content>`,
      ),
      { title: 'A', description: 'Hi', published_at: DATE },
    ],
    [
      'Atom with a prefix',
      `<a:feed xmlns:a="http://www.w3.org/2005/Atom"><a:entry><a:title>A</a:title><a:link href="${URL_1}"/></a:entry></a:feed>`,
      { title: 'A', url: URL_1 },
    ],
    ['upper-case tags', '<RSS><CHANNEL><ITEM><TITLE>A</TITLE></ITEM></CHANNEL></RSS>', { title: 'A' }],
    [
      'JSON Feed',
      jsonFeed([{ id: 7, url: '/1', content_html: '<p>Hi</p>', date_modified: DATE, title: null }]),
      { guid: '7', url: 'https://site.example/1', title: 'Hi', published_at: DATE },
    ],
    [
      'a video feed',
      entry('<title>A</title><media:group><media:description>About</media:description></media:group>'),
      { description: 'About' },
    ],
  ],
  damage: [
    ['an empty entry', atom('<entry/><entry><title>A</title></entry>'), { title: 'A' }],
    [
      'bare ampersands',
      item(`<title>R&D & more</title><link>${URL_1}?a=1&copy=2</link>`),
      { title: 'R&D & more', url: `${URL_1}?a=1&copy=2` },
    ],
    [
      'HTML entities',
      item('<title>a&nbsp;&mdash;&#151;&check; &constructor;</title>'),
      { title: 'a ——✓ &constructor;' },
    ],
    ['control characters', item('<title>a\x00\x08b\x1b[31m&#27;</title>'), { title: 'ab' }],
    [
      'text before the root',
      `<br /><b>Warning</b>: <!-- <feed> --> in x.php\n${item('<title>A</title>')}`,
      { title: 'A' },
    ],
    ['text after the root', `${item('<title>A</title>')}<script>x</script><item><title>B`, { title: 'A' }],
    ['a bare less-than sign', item('<title>1 < 2 and a<b</title>'), { title: '1 < 2 and a<b' }],
    ['an unclosed link in Atom', entry(`<link href=${URL_1}><title>A</title>`), { title: 'A', url: URL_1 }],
    [
      'hundreds of unclosed breaks',
      item(`<description>${'a<br>'.repeat(300)}</description>`),
      { description: 'a '.repeat(300).trim() },
    ],
    [
      'a title inside an extension',
      item('<s:variant><title>No</title></s:variant><title>A</title>'),
      { title: 'A' },
    ],
    [
      'entities that the DTD declares',
      `<!DOCTYPE rss [<!ENTITY co "Acme"><!ENTITY full "&co; Ltd">]>${item('<title>&full;</title>')}`,
      { title: 'Acme Ltd' },
    ],
    [
      'an external entity',
      `<!DOCTYPE rss [<!ENTITY x SYSTEM "${import.meta.url}">]>${item('<title>A&x;</title>')}`,
      { title: 'A' },
    ],
  ],
  links: [
    ['a placeholder gives way to the guid', item(`<link>#</link><guid>${URL_1}</guid>`), { url: URL_1 }],
    ['an unclosed enclosure hides nothing', item(`<enclosure url="/a.mp3"><link>${URL_1}</link>`), { url: URL_1 }],
    [
      "relative to the feed's address",
      item('<title>A</title><link> post/1 </link>'),
      { url: 'https://site.example/blog/post/1' },
    ],
    [
      'nested xml:base',
      atom('<entry xml:base="2026/"><link href="a"/></entry>', 'xml:base="https://b.example/x/"'),
      { url: 'https://b.example/x/2026/a' },
    ],
    [
      'spelled as the feed gave it',
      item('<link>HTTP://A.example/中?utm_source=x</link>'),
      { url: 'HTTP://A.example/中?utm_source=x' },
    ],
    [
      'the alternate, not the first',
      entry(`<link rel="self" href="/s"/><link type="application/pdf" href="/p"/><link href="${URL_1}"/>`),
      { url: URL_1 },
    ],
    ['a permalink guid', item(`<title>A</title><guid>${URL_1}</guid>`), { url: URL_1 }],
    [
      'an enclosure, when the guid is no permalink',
      item(`<guid isPermaLink="false">${URL_1}</guid><enclosure url="/a.mp3"/>`),
      { url: 'https://site.example/a.mp3' },
    ],
    ['no script', item('<title>A</title><link>javascript:alert(1)</link>'), { url: '' }],
  ],
  text: [
    [
      'a title about a component',
      item('<title>On &lt;Suspense /> and &lt;img loading="lazy"></title>'),
      { title: 'On <Suspense /> and <img loading="lazy">' },
    ],
    [
      'an Atom summary without a type',
      entry('<summary>Use &lt;table> if a&lt;b then x=1 else y>2</summary>'),
      { description: 'Use <table> if a<b then x=1 else y>2' },
    ],
    [
      'an address in angle brackets',
      item('<description>See &lt;https://a.example/>&lt;hr noshade></description>'),
      { description: 'See <https://a.example/>' },
    ],
    ['an emoji in two halves', item('<title>&#55357;&#56832; &#xD83D;&#xDE00;</title>'), { title: '😀 😀' }],
    ['markup in a title', item('<title><![CDATA[<b>Hot</b> &amp; new]]></title>'), { title: 'Hot & new' }],
    [
      'a title about tags',
      item('<title>Why &lt;div&gt; and Vec&lt;T&gt; differ</title>'),
      { title: 'Why <div> and Vec<T> differ' },
    ],
    ['a title typed as text', entry('<title type="text">&lt;b&gt;A&lt;/b&gt;</title>'), { title: '<b>A</b>' }],
    [
      'mixed XHTML, in order',
      entry('<title type="xhtml"><div>a <b>b</b> &lt;c&gt; d</div></title>'),
      { title: 'a b <c> d' },
    ],
    [
      'blocks apart, and no script or style',
      item(
        '<description><![CDATA[<p>a</p><p>b<i>c</i></p><script>if (1<2) x()</script><style>p{}</style>]]></description>',
      ),
      { description: 'a bc' },
    ],
    [
      'comparisons and types in a description',
      item('<description><![CDATA[<p>if a<b and c>d use List<String> or x<y</p>]]></description>'),
      { description: 'if a<b and c>d use List<String> or x<y' },
    ],
    [
      'a summary cut in mid-tag',
      item('<description>Read &lt;a href="https://a.exa</description>'),
      { description: 'Read' },
    ],
    [
      'the content where there is no summary',
      item('<title>A</title><content:encoded>Body</content:encoded>'),
      { description: 'Body', content: null },
    ],
    [
      'the content beside a summary',
      entry('<summary>Short</summary><content type="html">&lt;p>One&lt;/p>Two</content>'),
      { description: 'Short', content: 'One\nTwo' },
    ],
    ['the link as the last resort for a title', item(`<link>${URL_1}</link>`), { title: URL_1 }],
    [
      'the updated date when the published one is bad',
      entry(`<title>A</title><published>soon</published><updated>${DATE}</updated>`),
      { published_at: DATE },
    ],
    ['a bad date', item('<title>A</title><pubDate>0000-00-00</pubDate>'), { title: 'A', published_at: null }],
  ],
};

describe.each(Object.entries(CASES))('%s', (_, cases) => {
  test.each(cases)('%s', async (_, body, expected) => {
    expect(await read(body)).toMatchObject({ entries: [expected], truncated: false, garbled: false });
  });
});

test('an entry without its end tag does not swallow the next', async () => {
  const { entries } = await read(rss(['<item><title>A</title>', '<item><title>B</title></item>']));
  expect(entries.map(({ title }) => title)).toEqual(['A', 'B']);
});

const described = (title, text) => `<item><title>${title}</title><description>${text}</description></item>`;

test.each([
  ['in a section', '<![CDATA[two]]>'],
  ['plain', 'two'],
  ['unclosed too', '<![CDATA[two'],
])('an unclosed CDATA section does not swallow the next entry, whose text is %s', async (_, second) => {
  expect(await read(rss([described('A', '<![CDATA[<p>one'), described('B', second)]))).toMatchObject({
    entries: [
      { title: 'A', description: 'one' },
      { title: 'B', description: 'two' },
    ],
    truncated: false,
  });
});

test('a CDATA section that quotes a feed stays one text', async () => {
  const quoted = `one </description></item>${described('B', '<![CDATA[two]]]]><![CDATA[>')} three`;
  expect((await read(rss([described('A', `<![CDATA[${quoted}]]>`)]))).entries).toMatchObject([
    { title: 'A', description: expect.stringMatching(/^one.*three$/) },
  ]);
});

test('a long feed keeps its order', async () => {
  const names = Array.from({ length: 5000 }, (_, i) => i);
  expect((await read(feedOf(...names))).entries.map(({ guid }) => guid)).toEqual(
    names.map((name) => `id-${name}`),
  );
});

test.each([
  ['XML', feedOf('one', 'two'), '</item>'],
  ['JSON', jsonFeed([{ title: 'A', attachments: [{ url: URL_1 }] }, { title: 'B "}" and more' }]), ']}'],
])('%s cut anywhere in its second entry keeps the first', async (_, whole, firstEnd) => {
  for (
    let length = whole.indexOf(firstEnd) + firstEnd.length;
    length < whole.indexOf('more') + whole.lastIndexOf('All about') + 2;
    length++
  ) {
    expect(await read(whole.slice(0, length))).toMatchObject({ entries: [{}], truncated: true });
  }
  await expect(read(whole.slice(0, whole.indexOf(firstEnd)))).rejects.toMatchObject({
    failure: { kind: 'parse' },
  });
});

describe('encodings', () => {
  const around = (declaration, hex) =>
    Buffer.concat([
      Buffer.from(`${declaration}<rss><channel><item><title>`),
      Buffer.from(hex, 'hex'),
      Buffer.from('</title></item></channel></rss>'),
    ]);
  const declared = (name) => `<?xml version="1.0" encoding="${name}"?>`;
  const utf16 = Buffer.from(`\ufeff${item('<title>中文</title>')}`, 'utf16le');

  test.each([
    ['declared GBK', around(declared('GB2312'), 'd6d0cec4'), {}],
    ['declared Big5', around(declared('big5'), 'a4a4a4e5'), {}],
    ['Shift_JIS from the HTTP charset', around('', '928695b6'), { charset: 'Shift_JIS' }],
    [
      "the source's encoding over both",
      around(declared('utf-8'), 'd6d0cec4'),
      { charset: 'utf-8', encoding: 'gbk' },
    ],
    ['UTF-16 with a byte order mark', utf16, { charset: 'iso-8859-1' }],
    ['UTF-8 by default', around('', 'e4b8ade69687'), {}],
  ])('%s', async (_, body, options) => {
    expect(await read(body, options)).toMatchObject({ entries: [{ title: '中文' }], garbled: false });
  });

  test('undecodable bytes are garbled, and a literal replacement character is not', async () => {
    expect((await read(around('', 'd6d0cec4'))).garbled).toBe(true);
    expect((await read(around('', 'efbfbd'))).garbled).toBe(false);
  });
});

test.each([
  [
    'a web page that links to its feed',
    '<html><link rel="alternate" type="application/rss+xml" href="/rss"></html>',
    'not_a_feed',
    'https://site.example/rss',
  ],
  ['a web page that mentions a feed element', '<html><body><feed></feed></body></html>', 'not_a_feed', 'web page'],
  ['a bot wall', '<html><title>Just a moment...</title></html>', 'blocked', 'bot wall'],
  ['a Chinese bot wall', '<html><title>安全验证 - 知乎</title></html>', 'blocked', 'bot wall'],
  ['a JSON error', '{"error": "no", "items": []}', 'not_a_feed', 'Not an RSS'],
  ['a web page with a sample feed', `<html><script>x = '${feedOf('one')}'</script>`, 'not_a_feed', 'web page'],
  ['a sitemap', '<urlset><url><loc>x</loc></url></urlset>', 'not_a_feed', 'without news: entries'],
  ['nothing', ' \n', 'empty', 'empty'],
  ['entries with nothing in them', rss(['<item><category>x</category></item>']), 'empty', 'no usable'],
])('%s is a failure', async (_, body, kind, words) => {
  await expect(read(body)).rejects.toMatchObject({ failure: { kind, message: expect.stringContaining(words) } });
});
