import { createServer as createHttpServer, request as forward } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { connect, createServer as createTcpServer } from 'node:net';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { proxyFromEnvironment } from '../../src/fetch/proxy.js';
import { refusalOf } from '../../src/util/web/addresses.js';
import { selfSigned } from '../helpers/certificate.js';
import { command } from '../helpers/command.js';
import { feedOf, rss, story } from '../helpers/feeds.js';
import { DAY, dataRoot, HOUR, world } from '../helpers/root.js';
import { closedPort, feedServer, gate, listen, pretendInternet, reply, resolver } from '../helpers/server.js';

afterEach(() => vi.unstubAllEnvs());

const FEED = feedOf('one');
const refreshOf = async (source, options = {}) =>
  (await (await dataRoot([{ id: 'a', ...source }]).open(options)).refresh()).results[0];

describe('conditional requests', () => {
  const lastAsked = (w) => w.server.requests.at(-1).headers['if-none-match'];

  test('a 304 is a success that carries the items into a new generation, and may bring a new validator', async () => {
    const w = await world({
      a: reply(200, { etag: '"1"', 'last-modified': 'Sat, 16 May 2026 00:00:00 GMT' }, FEED),
    });
    await w.refresh();
    w.serve('a', reply(304, { etag: '"2"' }));
    expect(await w.force()).toMatchObject({ outcome: 'not_modified', generation: 2 });
    expect(w.server.requests[1].headers).toMatchObject({
      'if-none-match': '"1"',
      'if-modified-since': 'Sat, 16 May 2026 00:00:00 GMT',
    });
    await w.force();
    expect(lastAsked(w)).toBe('"2"');
    expect((await w.store.events('news')).events).toMatchObject([{ generation: 3 }]);
  });

  test('validators are kept only with a success, and on a 200 the body decides', async () => {
    const w = await world({ a: reply(200, { etag: '"bad"' }, '<html>') });
    await w.refresh();
    w.serve('a', reply(200, { etag: '"same"' }, FEED));
    await w.force();
    expect(lastAsked(w)).toBeUndefined();
    w.serve('a', reply(200, { etag: '"same"' }, feedOf('two')));
    expect((await w.force()).new).toBe(1);
  });

  test('one request a day is unconditional, and a 304 to it is a failure', async () => {
    const w = await world({ a: reply(200, { etag: '"1"' }, FEED) });
    await w.refresh();
    w.serve('a', 304);
    w.clock.advance(DAY - HOUR);
    expect((await w.refresh()).outcome).toBe('not_modified');
    w.clock.advance(HOUR);
    expect(await w.refresh()).toMatchObject({ outcome: 'failed', error: 'HTTP 304: Not Modified' });
    expect(lastAsked(w)).toBeUndefined();
  });
});

test.each([
  ['gzip', gzipSync],
  ['deflate', deflateSync],
  ['deflate', deflateRawSync],
  ['br', brotliCompressSync],
])('%s is read, and limited after decompression', async (coding, compress) => {
  const big = rss([story('big', { text: 'x'.repeat(5000) })]);
  const served = (body) => reply(200, { 'content-encoding': coding }, body);
  const w = await world(
    { fits: served(compress(FEED)), big: served(compress(big)), cut: served(compress(FEED).subarray(0, 60)) },
    { keys: { max_bytes: 2000 } },
  );
  expect((await w.store.refresh()).results.map((result) => result.error_kind)).toEqual([
    null,
    'too_large',
    'parse',
  ]);
});

describe('failures get their kind', () => {
  test.each([
    ['http', 404, 'HTTP 404: Not Found'],
    ['rate_limited', 429, 'HTTP 429: Too Many Requests'],
    ['blocked', reply(403, { 'cf-mitigated': 'challenge' }), 'HTTP 403: Forbidden'],
    ['blocked', reply(503, {}, '<title>Attention Required!</title>'), 'HTTP 503'],
    ['redirect', reply(302, { location: '/a' }), 'limit of 10 redirects'],
    ['redirect', reply(302, { location: 'file:///feed.xml' }), 'http(s)'],
    ['connection', (request) => request.socket.destroy(), 'Connection to'],
    [
      'connection',
      (_, response) => response.writeHead(200, { 'content-length': 9999 }).write(FEED, () => response.destroy()),
      'Connection to',
    ],
  ])('%s', async (kind, route, words) => {
    const w = await world({ a: route, b: FEED });
    w.root.setSources([w.sources[0], { id: 'b', url: (await feedServer({ '/feed': FEED })).url() }]);
    expect((await w.store.refresh()).results).toMatchObject([
      { error_kind: kind, error: expect.stringContaining(words) },
      { outcome: 'fetched' },
    ]);
    for (const lang of ['en', 'zh-CN'])
      expect((await w.store.status('news', { lang })).sources[0].advice).toMatch(
        lang === 'en' ? /^[ -~]+$/ : /。$/,
      );
  });

  test('a refused connection, an unknown name and a lookup that never ends', async () => {
    expect((await refreshOf({ url: `http://127.0.0.1:${await closedPort()}/` })).error_kind).toBe('connection');
    expect(
      (await refreshOf({ url: 'http://gone.example/' }, { lookup: resolver(() => 'ENOTFOUND') })).error_kind,
    ).toBe('dns');
    expect(
      (await refreshOf({ url: 'http://slow.example/', timeout_ms: 100 }, { lookup: resolver(() => null) }))
        .error_kind,
    ).toBe('dns');
  });

  test('TLS: an untrusted certificate, a wrong name, no TLS at all and a stalled handshake', async () => {
    const identity = selfSigned('localhost');
    const secure = await listen(createHttpsServer(identity, (_, response) => response.end(FEED)));
    const urls = [
      `https://localhost:${secure}/`,
      `https://127.0.0.1:${secure}/`,
      `https://127.0.0.1:${(await feedServer()).port}/`,
    ];
    const root = dataRoot([
      ...urls.map((url, id) => ({ id, url })),
      { id: 3, url: `https://127.0.0.1:${await listen(createTcpServer())}/`, timeout_ms: 300 },
    ]);
    const kinds = async (env) =>
      (await command(root, 'refresh --force --json', { env })).json().results.map((result) => result.error_kind);
    expect(await kinds({})).toEqual(['tls', 'tls', 'tls', 'timeout']);
    expect(await kinds({ NODE_EXTRA_CA_CERTS: root.write('ca.pem', identity.cert) })).toEqual([
      null,
      'tls',
      'tls',
      'timeout',
    ]);
  });
});

describe('redirects and credentials', () => {
  test('ten redirects are followed, a UTF-8 Location too, and links resolve against the final address', async () => {
    const w = await world({ 0: null });
    for (let hop = 0; hop < 9; hop++) w.serve(hop, reply(302, { location: `/${hop + 1}` }));
    w.serve(9, reply(307, { location: Buffer.from('/新/feed').toString('latin1') }));
    w.serve('%E6%96%B0/feed', rss([{ title: 'A', link: 'post' }]));
    await w.refresh();
    expect((await w.store.events('news')).events[0].url).toBe(w.server.url('/%E6%96%B0/post'));
    expect((await w.status()).warnings).toEqual([]);
  });

  test('credentials and headers go to their own origin only, and are written nowhere', async () => {
    vi.stubEnv('SKRYA_SECRET_PASS', 'p@ss/w#rd-123');
    vi.stubEnv('SKRYA_SECRET_KEY', 'header-secret-456');
    const other = await feedServer({
      '/feed': rss([story('one', { text: 'header-secret-456' }), { title: 'B', link: '#b' }]),
    });
    const w = await world({ a: reply(301, { location: '/same' }) });
    w.serve('same', reply(301, { location: other.url('/feed?token=query-secret-789') }));
    const url = `http://user:\${SKRYA_SECRET_PASS}@127.0.0.1:${w.server.port}/a?api_key=query-secret-789`;
    w.root.setSources([{ id: 'a', url, headers: { 'X-Custom': `\${SKRYA_SECRET_KEY}`, 'X-Home': `\${HOME}` } }]);
    const results = [await w.refresh()];
    other.routes['/feed'] =
      '<html><link rel="alternate" type="application/rss+xml" href="/rss/header-secret-456?key=another-secret">';
    results.push(await w.force());

    expect(results.map(({ outcome }) => outcome)).toEqual(['fetched', 'failed']);
    expect(w.server.requests[1].headers).toMatchObject({
      authorization: `Basic ${btoa('user:p@ss/w#rd-123')}`,
      'x-custom': 'header-secret-456',
      'x-home': `\${HOME}`,
    });
    expect(Object.keys(other.requests[0].headers).filter((name) => /^x-|authorization/.test(name))).toEqual([]);
    const visible =
      JSON.stringify([results, await w.store.status(), await w.store.opml.export('news')]) +
      w.root.everythingWritten();
    expect(visible).not.toMatch(/rd-123|header-secret|query-secret|another-secret/);
  });
});

test('a password with a space is masked, and a search term that looks like a key is left in the articles', async () => {
  const w = await world({ a: feedOf('kubernetes') });
  w.root.setSources([{ id: 'a', url: `http://bob:correct horse@127.0.0.1:${w.server.port}/a?key=kubernetes` }]);
  await w.refresh();
  expect(await w.titles()).toEqual(['The story of kubernetes in full']);
  expect(w.root.everythingWritten()).not.toContain('horse');
});

describe('sharing the network', () => {
  test('no more than per_host requests go to one host, and a hung host holds up no other', async () => {
    const slow = gate();
    const w = await world({ a: slow, b: slow, c: slow }, { settings: { per_host: 2, concurrency: 3 } });
    const other = await feedServer({ '/feed': FEED });
    w.root.setSources([...w.sources, ...[1, 2, 3].map((n) => ({ id: n, url: other.url(`/feed?${n}`) }))]);
    const refresh = w.store.refresh();
    await other.seen('/feed', 3);
    expect(w.server.requests).toHaveLength(2);
    slow.open(FEED);
    await w.server.seen('/c');
    slow.open(FEED);
    slow.open(FEED);
    expect((await refresh).results.map(({ outcome }) => outcome)).toEqual(Array(6).fill('fetched'));
  });

  test('a source past the concurrency limit waits, and holds no lease meanwhile', async () => {
    const slow = gate();
    const w = await world({ a: slow, b: FEED }, { settings: { concurrency: 1 } });
    const refresh = w.store.refresh();
    await w.server.seen('/a');
    expect(await w.store.sql('SELECT id FROM source WHERE refresh_owner IS NOT NULL')).toEqual([{ id: 'a' }]);
    slow.open(FEED);
    expect((await refresh).results.map(({ outcome }) => outcome)).toEqual(['fetched', 'fetched']);
  });

  test('a 429 holds back the rest of its host, without blame', async () => {
    const w = await world({ a: 429, b: FEED }, { settings: { per_host: 1 } });
    expect((await w.store.refresh()).results[1]).toMatchObject({ outcome: 'skipped', reason: 'rate_limited' });
    expect(w.server.count('/b')).toBe(0);
  });

  test('identical requests from several topics go out once', async () => {
    const w = await world({ a: FEED });
    w.root.setSources(
      [
        { ...w.sources[0], id: 'same', timeout_ms: 9000 },
        { ...w.sources[0], id: 'differs', headers: { 'x-a': '1' } },
      ],
      'other',
    );
    expect((await w.store.refresh()).results.map((result) => result.new)).toEqual([1, 1, 1]);
    expect(w.server.count('/a')).toBe(2);
  });
});

describe('proxies', () => {
  /** Sends every host's traffic to loopback. */
  async function localProxy() {
    const seen = [];
    const proxy = createHttpServer((request, response) => {
      seen.push([request.url, request.headers['proxy-authorization']]);
      const { port, pathname } = new URL(request.url);
      forward({ host: '127.0.0.1', port, path: pathname }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode)),
      ).end();
    });
    proxy.on('connect', (request, socket) => {
      seen.push([`CONNECT ${request.url}`]);
      const target = connect(request.url.split(':')[1], '127.0.0.1', () =>
        socket.write('HTTP/1.1 200 OK\r\n\r\n'),
      );
      socket.pipe(target.on('error', () => {})).pipe(socket);
    });
    return { seen, host: `127.0.0.1:${await listen(proxy)}` };
  }

  test('HTTP_PROXY and HTTPS_PROXY carry the requests, and loopback goes direct', async () => {
    const [proxy, plain, identity] = [
      await localProxy(),
      await feedServer({ '/feed': FEED }),
      selfSigned('safe.example'),
    ];
    const secure = await listen(createHttpsServer(identity, (_, response) => response.end(FEED)));
    const urls = [`http://plain.example:${plain.port}/feed`, `https://safe.example:${secure}/`, plain.url()];
    const root = dataRoot(urls.map((url, id) => ({ id, url })));
    const env = {
      HTTP_PROXY: `http://me:pw@${proxy.host}`,
      https_proxy: proxy.host,
      NODE_EXTRA_CA_CERTS: root.write('ca.pem', identity.cert),
    };
    expect((await command(root, 'refresh --json', { env })).json().results.map(({ outcome }) => outcome)).toEqual(
      Array(3).fill('fetched'),
    );
    expect(proxy.seen.sort()).toEqual([[`CONNECT safe.example:${secure}`], [urls[0], `Basic ${btoa('me:pw')}`]]);
  });

  test("a source's own proxy wins, and false or NO_PROXY goes direct", async () => {
    const [proxy, server] = [await localProxy(), await feedServer({ '/feed': FEED })];
    vi.stubEnv('HTTP_PROXY', `http://127.0.0.1:${await closedPort()}`);
    vi.stubEnv('NO_PROXY', '.exempt.example');
    const at = (host) => `http://${host}:${server.port}/feed`;
    const options = { lookup: resolver(() => '127.0.0.1') };
    for (const source of [
      { url: at('a.example'), proxy: `http://${proxy.host}` },
      { url: at('b.example'), proxy: false },
      { url: at('www.exempt.example') },
    ]) {
      expect((await refreshOf(source, options)).outcome).toBe('fetched');
    }
    expect(proxy.seen).toEqual([[at('a.example'), undefined]]);
    expect(await refreshOf({ url: at('c.example') }, options)).toMatchObject({
      outcome: 'offline',
      error: expect.stringContaining('proxy'),
    });
  });

  test.each([
    ['*', true],
    ['a.example', true],
    ['ba.example', false],
    ['x, A.EXAMPLE:80', true],
    ['a.example:8080', false],
  ])('NO_PROXY=%s', (rules, direct) => {
    expect(
      proxyFromEnvironment(new URL('http://www.a.example/'), {
        HTTP_PROXY: 'http://proxy.example',
        NO_PROXY: rules,
      }) === null,
    ).toBe(direct);
  });
});

describe('address rules', () => {
  test.each([
    ['10.1.2.3', false, [], false],
    ['10.1.2.3', true, [], true],
    ['10.1.2.3', true, ['fd00::/8', '10.0.0.0/8'], false],
    ['::ffff:127.0.0.1', true, [], true],
    ['64:ff9b::a00:1', true, [], true],
    ['0.0.0.0', true, [], true],
    ['93.184.216.34', true, [], false],
    ['169.254.1.1', false, ['169.254.0.0/16'], true],
    ['fe80::1', false, [], true],
    ['::ffff:169.254.1.1', false, [], true],
  ])('%s, public only: %s, allowed: %j', (address, mustBePublic, allowed, refused) => {
    expect(refusalOf(address, mustBePublic, allowed) !== null).toBe(refused);
  });

  test('a public host may not redirect to a private address', async () => {
    const inside = await feedServer({ '/feed': FEED });
    const outside = await feedServer({ '/feed': reply(302, { location: inside.url() }) });
    expect(
      (await refreshOf({ url: `http://public.example:${outside.port}/feed` }, pretendInternet())).error_kind,
    ).toBe('refused');
    expect(inside.requests).toEqual([]);
    expect((await refreshOf({ url: outside.url() })).outcome).toBe('fetched');
  });

  test('a public_only source is checked at every lookup', async () => {
    const server = await feedServer({ '/feed': FEED });
    const source = { url: `http://rebound.example:${server.port}/feed`, public_only: true };
    const lookup = resolver(() => '127.0.0.1');
    expect((await refreshOf(source, { lookup })).error_kind).toBe('refused');
    expect((await refreshOf({ ...source, proxy: server.url('') }, { lookup })).error_kind).toBe('refused');
    expect(server.requests).toEqual([]);
    expect((await refreshOf(source, { lookup, settings: { allowed_networks: ['127.0.0.0/8'] } })).outcome).toBe(
      'fetched',
    );
  });
});
