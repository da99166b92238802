import { createServer } from 'node:net';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { feedOf, rss, story } from '../helpers/feeds.js';
import { dataRoot, HOUR, MINUTE, START, world } from '../helpers/root.js';
import { feedServer, gate, listen, reply } from '../helpers/server.js';

const FEED = feedOf('one');
const GZIP = gzipSync(FEED);
const coded = (coding, body) => reply(200, { 'content-encoding': coding }, body);

test.each([
  ['gzip with no header', GZIP],
  ['a .gz file compressed again', coded('gzip', gzipSync(GZIP))],
  ['gzip called deflate', coded('deflate', GZIP)],
  ['plain text called gzip', coded('gzip', FEED)],
  ['plain text called br', coded('br', FEED)],
  ['a charset for a coding', coded('utf-8', FEED)],
  ['a comment after the stream', coded('gzip', Buffer.concat([GZIP, Buffer.from('<!-- cached -->')]))],
  ['one byte after the stream', coded('gzip', Buffer.concat([GZIP, Buffer.from('\n')]))],
])('%s is read', async (_, route) => {
  expect(await (await world({ a: route })).refresh()).toMatchObject({ outcome: 'fetched', new: 1 });
});

const rsshubPage = (message) =>
  `<h1>Oops</h1><p>Error Message:<br/><code class="x">${message}</code></p><p>Route: <code>/a</code></p>`;

test.each([
  ['parse', coded('zstd', Buffer.from('28b52ffd0000', 'hex')), 'Content-Encoding "zstd"'],
  ['parse', coded('gzip', Buffer.from(GZIP).fill(7, GZIP.length - 8)), 'damaged'],
  ['blocked', reply(202, { 'x-amzn-waf-action': 'challenge' }), 'bot wall'],
  [
    'http',
    reply(503, {}, rsshubPage('Error: route is empty &amp; &lt;odd&gt;\n  at stack')),
    /^HTTP 503: Service Unavailable: Error: route is empty & <odd>$/,
  ],
  ['http', reply(404, {}, '{"error":{"message":"No \\"such\\" route"}}'), /: No "such" route$/],
  ['http', (_, response) => response.writeHead(500).write('never ends'), /^HTTP 500: Internal Server Error$/],
])('a failure of the kind %s names its cause', async (error_kind, route, words) => {
  const result = await (await world({ a: route })).refresh();
  expect(result.error_kind).toBe(error_kind);
  expect(result.error).toMatch(words);
});

test.each([
  ['a folded header', 'HTTP/1.1 200 OK\r\nX-A: b\r\n c\r\nContent-Length: 1\r\n\r\nx'],
  ['a repeated Content-Length', 'HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 1\r\n\r\nx'],
  ['bare LF', 'HTTP/1.1 200 OK\nContent-Length: 1\n\nx'],
  ['an unasked 100', 'HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 1\r\n\r\nx'],
])('%s is called malformed HTTP', async (_, answer) => {
  const port = await listen(createServer((socket) => socket.once('data', () => socket.end(answer))));
  const store = await dataRoot([{ id: 'a', url: `http://127.0.0.1:${port}/` }]).open();
  expect((await store.refresh()).results[0].error).toContain("The server's HTTP is malformed");
});

test('cookies last for one chain of redirects, and the User-Agent follows it', async () => {
  const other = await feedServer({ '/feed': FEED });
  const door = (request, response) => {
    const entered = request.headers.cookie === 'own=1; seen=yes';
    response
      .writeHead(302, {
        'set-cookie': 'seen=yes; Path=/',
        location: entered ? `http://localhost:${other.port}/feed` : '/a',
      })
      .end();
  };
  const w = await world({ a: door }, { keys: { headers: { 'User-Agent': 'Browser/1', Cookie: 'own=1' } } });
  expect(await w.force(2)).toMatchObject({ outcome: 'fetched' });
  expect(w.server.count('/a')).toBe(4);
  expect([other.requests[0].headers['user-agent'], other.requests[0].headers.cookie]).toEqual([
    'Browser/1',
    undefined,
  ]);
});

test.each([
  [{ 'cache-control': 'max-age=7200', age: '3600' }, HOUR],
  [{ 'cache-control': 'no-cache, max-age=7200' }, 30 * MINUTE],
  [{ 'cache-control': 'no-cache="set-cookie", max-age=7200' }, 2 * HOUR],
])('%j gives its TTL', async (headers, ttl) => {
  const { next_fetch_at } = await (await world({ a: reply(200, headers, FEED) })).refresh();
  expect(Date.parse(next_fetch_at) - START).toBe(ttl);
});

test("a 429's Retry-After holds its host for later runs and other topics, until a reset", async () => {
  const w = await world({ a: reply(429, { 'retry-after': '3600' }), b: FEED }, { settings: { per_host: 1 } });
  await w.refresh();
  w.root.setSources([w.sources[1]], 'other');
  const later = await w.root.open({ clock: w.clock });
  const held = { reason: 'rate_limited', next_fetch_at: '2026-05-17T09:00:00Z' };
  expect((await later.refresh({ force: true })).results).toMatchObject([{ reason: 'retry_after' }, held, held]);
  expect(w.server.requests).toHaveLength(1);
  w.clock.advance(HOUR);
  expect((await later.refresh({ topics: ['other'] })).results[0].outcome).toBe('fetched');
  await later.refresh();
  await later.sources.reset('news', 'a');
  expect((await later.refresh({ source: 'b', force: true })).results[0].outcome).toBe('fetched');
});

test('responses that stall past the memory budget hold up no other, and are whole when they go on', async () => {
  const large = rss([story('large', { text: `${'x'.repeat(13e6)}` }), story('last')]);
  const stalled = [];
  const healthy = gate();
  const stall = (_, response) =>
    response.write(
      large.slice(0, -100),
      () => stalled.push(response) === 3 && healthy.open(rss([story('a', { text: 'x'.repeat(2e6) })])),
    );
  const finish = ({ result }) =>
    result.source_id === 'a' && stalled.map((response) => response.end(large.slice(-100)));
  const w = await world({ a: healthy, b: stall, c: stall, d: stall }, { onProgress: finish });
  expect((await w.store.refresh()).results.map((result) => result.new)).toEqual([1, 2, 2, 2]);
});

test('a refused answer of DNS is dropped, and the others are used', async () => {
  const server = await feedServer({ '/feed': FEED });
  // Were the first answer kept, it could still not be dialled: it has no zone.
  const answers = [
    { address: 'fe80::1', family: 6 },
    { address: '127.0.0.1', family: 4 },
  ];
  const url = `http://feeds.example:${server.port}/feed`;
  const root = dataRoot([
    { id: 'a', url },
    { id: 'b', url, public_only: true },
  ]);
  const store = await root.open({ lookup: (_host, _options, callback) => callback(null, answers) });
  expect((await store.refresh()).results.map(({ error_kind }) => error_kind)).toEqual([null, 'refused']);
});
