import { expect, test } from 'vitest';
import { readOpml } from '../../src/subscriptions/opml-file.js';
import { dataRoot, ON_POSTGRES } from '../helpers/root.js';

const FEED = 'xmlUrl="https://a.example/?a=1&amp;copy=2"';

test.each([
  `text="A" description="See <a href="https://news.example/">us</a>" ${FEED}`,
  `text="A" description="5" disks > 3" ones" ${FEED}`,
  `text="A" description="cut <!-- short" ${FEED}`,
  `text="A" description="${'long '.repeat(9000)}" ${FEED}`,
  `text='A' XMLURL = 'https://a.example/?a=1&copy=2'`,
  `text="A"${FEED}`,
])('a damaged outline is read (%#)', (attributes) => {
  const opml = `<opml><body>\n<!-- <outline xmlUrl="https://off.example/"/> -->\n<outline ${attributes}/><outline text="The "B" list" xmlUrl="https://b.example/"/></body></opml>`;
  expect(readOpml(Buffer.from(opml))).toEqual([
    { name: 'A', url: 'https://a.example/?a=1&copy=2' },
    { name: 'The "B" list', url: 'https://b.example/' },
  ]);
});

test('a feed without an address is named under skipped', async () => {
  const root = dataRoot();
  const file = root.write('in.opml', `<opml><outline type="rss" text="Lost"/><outline ${FEED}/></opml>`);
  expect((await (await root.open()).opml.import('news', file)).skipped).toMatchObject([{ url: 'Lost' }]);
});

test('an export keeps an address whole or says that it did not, and cannot be reordered', async () => {
  const store = await dataRoot([
    { id: 'stock', name: 'A\u202eB', url: 'https://a.example/?code=sh600519&q=a%20b' },
    { id: 'private', url: 'https://b.example/?token=abcd1234&q=a%20b' },
    { id: 'local', url: 'feed.xml' },
  ]).open();
  const { opml, warnings } = await store.opml.export('news');
  expect(readOpml(Buffer.from(opml)).map(({ url }) => url)).toEqual([
    'https://a.example/?code=sh600519&q=a%20b',
    'https://b.example/?q=a%20b',
  ]);
  expect(opml).not.toContain('\u202e');
  // A shared store first objects to the token in the file.
  expect(warnings.slice(ON_POSTGRES ? 1 : 0)).toEqual([
    expect.stringContaining('"private"'),
    expect.stringContaining('"local"'),
  ]);
});

test('markup in a description neither hides a feed nor names one', () => {
  const outlines = `<outline text="A" description="<p>Intro</p><!-- wp:para" xmlUrl="https://a.test/1"/>
    <outline text="B" description="<a href="/" title="Click">us</a>" feedUrl="https://a.test/2"/>
    <!-- <outline text="Old" xmlUrl="https://a.test/0"/> -->
    <outline text="C" description="Hi <!--more--> there" type="link" url="https://a.test/3.rss"/>`;
  expect(readOpml(Buffer.from(outlines))).toEqual([
    { name: 'A', url: 'https://a.test/1' },
    { name: 'B', url: 'https://a.test/2' },
    { name: 'C', url: 'https://a.test/3.rss' },
  ]);
});
