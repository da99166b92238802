// Damages good input at random. Each reader must give a result or its own kind of error, and nothing else.
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { parseTopic } from '../../src/config/topic.js';
import { readIngest } from '../../src/exchange/ingest-file.js';
import { toEntries } from '../../src/feed/entry.js';
import { readPushedItems } from '../../src/feed/pushed.js';
import { readFeed } from '../../src/feed/read.js';
import { readOpml } from '../../src/subscriptions/opml-file.js';
import { parseDate } from '../../src/util/dates/parse-date.js';
import { StoreError } from '../../src/util/errors.js';
import { SourceError } from '../../src/util/failure.js';
import { atom, rss, story } from '../helpers/feeds.js';

const SHARDS = [
  '<',
  '>',
  '</',
  '/>',
  '"',
  "'",
  '&',
  '&#',
  '&#x110000;',
  ';',
  '=',
  ':',
  '<!--',
  '-->',
  '<![CDATA[',
  ']]>',
  '<?',
  '<item>',
  '</item>',
  '<entry>',
  '<title>',
  '<script>',
  '<a b=',
  '{',
  '}',
  '[',
  ']',
  ',',
  '\\',
  '\\ud800',
  'null',
  '__proto__',
  '${',
  '%',
  '@',
  '\0',
  '\ud800',
  '中',
  '-',
  '+',
  '0',
  '99',
  ' ',
];

const damaged = (...samples) =>
  fc
    .tuple(
      fc.constantFrom(...samples),
      fc.array(fc.tuple(fc.noBias(fc.nat(9999)), fc.nat(12), fc.constantFrom('', ...SHARDS)), {
        minLength: 1,
        maxLength: 6,
      }),
    )
    .map(([sample, edits]) =>
      edits.reduce(
        (text, [at, length, shard]) =>
          text.slice(0, at % (text.length + 1)) + shard + text.slice((at % (text.length + 1)) + length),
        sample,
      ),
    );

const READING = { encoding: null, timezone: 'Asia/Shanghai', maxItems: null, allowEmpty: false, credentials: [] };
const read = (text) =>
  readFeed(Buffer.from(text), {
    sourceId: 's',
    baseUrl: 'https://a.example/',
    now: Date.UTC(2026, 4, 17),
    reading: READING,
  });

function expectClean(entries) {
  for (const { title, description, url } of entries) {
    expect(title).not.toBe('');
    expect(title + description + url).not.toMatch(/[\p{Cc}\p{Cs}]/u);
    expect(url).toMatch(/^$|^https?:\/\//i);
  }
}

const FEEDS = [
  `<!DOCTYPE rss [<!ENTITY a "b">]>${rss([story('one', { date: 0, text: '<p>a &a; <b>c</b></p>' }), '<item><title><![CDATA[中]]></title><enclosure url="/a"/></item>'])}`,
  atom(
    '<entry xml:base="/x/"><title type="xhtml"><div>a<br/>b</div></title><link href="a"/><updated>2026-05-17T08:00:00Z</updated></entry>',
  ),
  JSON.stringify({
    version: 'https://jsonfeed.org/version/1',
    items: [{ id: 1, url: '/a', content_html: '<p>a</p>', attachments: [{ url: '/b' }] }],
  }),
];

test('feeds', async () => {
  await fc.assert(
    fc.asyncProperty(damaged(...FEEDS), (text) =>
      read(text).then(
        ({ entries }) => expectClean(entries),
        (error) => error instanceof SourceError || Promise.reject(error),
      ),
    ),
  );
});

test('dates', () => {
  fc.assert(
    fc.property(
      damaged(
        'Sun, 17 May 2026 08:00:00 +0800',
        '2026-05-17T08:00:00.000Z',
        '2026年5月17日 下午4点30分',
        '1779004800',
      ),
      (text) => {
        expect(String(parseDate(text, READING))).toMatch(/^null$|^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/);
      },
    ),
  );
});

const ENTRIES = [
  {
    id: 'a',
    url: 'https://u:p@a.example/?key=1',
    headers: { a: 'b' },
    proxy: 'http://p:1',
    timezone: '+08:00',
    encoding: 'gbk',
  },
  { id: 'b', type: 'rsshub', route: '/r', instance_urls: ['http://h'], max_items: '5' },
];
const topicOf = (text) => parseTopic('/root', 't', null, text).next().value;
const usedOrNamed = (topic) => [
  ...topic.sources.map(({ id }) => id),
  ...new Set(topic.problems.map(({ source }) => source)),
];

test('configuration: a file is refused whole, or each of its entries is used or named', () => {
  fc.assert(
    fc.property(damaged(JSON.stringify({ sources: ENTRIES })), (text) => {
      const errors = [];
      const file = parse(text, errors, { allowTrailingComma: true });
      const topic = topicOf(text);
      if (errors.length > 0) expect(topic.unreadable).not.toBeNull();
      else if (Array.isArray(file?.sources)) expect(topic.unreadable).toBeNull();
      // The key may be spelled loosely, so the list is found by its type.
      const entries = topic.unreadable ? [] : Object.values(file).find(Array.isArray);
      expect(usedOrNamed(topic)).toHaveLength(entries.length);
    }),
  );
});

// Most damage to the text breaks the JSON. Damage to one value reaches the checks of an entry.
test('configuration: an entry with a damaged value is used or named, and costs no other', () => {
  const fields = ENTRIES.flatMap((entry) => Object.keys(entry).map((key) => [entry, key]));
  const damagedEntry = fc
    .constantFrom(...fields)
    .chain(([entry, key]) => damaged(String(entry[key])).map((value) => ({ ...entry, [key]: value })));
  const intact = (id) => ({ id, url: `https://${id}.example/` });
  fc.assert(
    fc.property(damagedEntry, (entry) => {
      const topic = topicOf(JSON.stringify({ sources: [intact('before'), entry, intact('after')] }));
      expect(usedOrNamed(topic)).toHaveLength(3);
      expect([topic.sources[0].id, topic.sources.at(-1).id]).toEqual(['before', 'after']);
    }),
  );
});

test('ingest files', () => {
  const sample = JSON.stringify({
    retrieved_at: '2026-05-17',
    items: [{ id: 'a', title: 'A <b>b</b>', url: 'https://a.example/', more: { a: [1] } }, { summary: 'B' }],
  });
  fc.assert(
    fc.property(damaged(sample), (text) => {
      try {
        expectClean(toEntries(readPushedItems(readIngest('file', text).items, null).entries, 's', READING));
      } catch (error) {
        if (!(error instanceof StoreError)) throw error;
      }
    }),
  );
});

test('OPML: what is read is clean, and damage costs no outline before or after it', () => {
  const sample =
    '<opml><body><outline text="F"><outline text="A &amp; B" xmlUrl="https://a.example/"/></outline></body></opml>';
  const intact = (name) => `<outline text="${name}" xmlUrl="https://${name}.example/"/>`;
  fc.assert(
    fc.property(damaged(sample), (text) => {
      const outlines = readOpml(Buffer.from(intact('before') + text + intact('after')));
      expect(outlines[0]).toEqual({ name: 'before', url: 'https://before.example/' });
      expect(outlines.at(-1)).toEqual({ name: 'after', url: 'https://after.example/' });
      for (const { name, url } of [...outlines, ...readOpml(Buffer.from(text))]) {
        expect(url).not.toContain('"');
        expect(name).not.toMatch(/\p{Cc}/u);
      }
    }),
  );
});

// At this length, a reader that took quadratic time would not finish within the test's timeout.
test.each([
  ...SHARDS,
  '<a ',
  '<a',
  '<a b="',
  '<!ENTITY a "',
  '<outline ',
  '<outline a="',
  '<link ',
  '<title',
  '<![',
  '<a><![CDATA[</a>',
  '&a',
  '?a=',
  '//',
])('a long run of %j ends', async (shard) => {
  const run = shard.repeat(400_000);
  const inside = (tag) => rss([`<item><${tag}><![CDATA[${run}]]></${tag}></item>`]);
  for (const text of [
    run,
    rss([`<item><title>${run}</title></item>`]),
    inside('description'),
    inside('link'),
    `${run}${FEEDS[1]}`,
  ]) {
    expect(
      await read(text).then(
        () => true,
        (error) => error instanceof SourceError,
      ),
    ).toBe(true);
  }
  expect(readOpml(Buffer.from(run))).toEqual([]);
});
