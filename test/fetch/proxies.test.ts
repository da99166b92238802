import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { connect, createServer } from 'node:net';
import { expect, test } from 'vitest';
import { selfSigned } from '../helpers/certificate.js';
import { command } from '../helpers/command.js';
import { feedOf } from '../helpers/feeds.js';
import { dataRoot } from '../helpers/root.js';
import { feedServer, listen } from '../helpers/server.js';

const PASSWORD = 'p@ss:w/rd%';

/** RFC 1928 with the login of RFC 1929. It sends every host's traffic to loopback. */
async function socksServer() {
  const hosts = [];
  const server = createServer(async (socket) => {
    const next = async () => (await once(socket, 'data'))[0];
    await next();
    socket.write(Buffer.from([5, 2]));
    const login = await next();
    const accepted = login.subarray(3 + login[1]).toString() === PASSWORD;
    socket.write(Buffer.from([1, accepted ? 0 : 1]));
    if (!accepted) return;
    const request = await next();
    hosts.push(request.subarray(5, -2).toString());
    const target = connect(request.readUInt16BE(request.length - 2), '127.0.0.1', () => {
      socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
      socket.pipe(target).pipe(socket);
    }).on('error', () => {});
  });
  return { hosts, port: await listen(server) };
}

test('SOCKS5 carries http and https, with a password that needs decoding', async () => {
  const socks = await socksServer();
  const plain = await feedServer({ '/feed': feedOf('one') });
  const certificate = selfSigned('secure.example');
  const securePort = await listen(createHttpsServer(certificate, (_, response) => response.end(feedOf('two'))));
  const proxy = (password) => `socks5://me:${encodeURIComponent(password)}@127.0.0.1:${socks.port}`;
  const root = dataRoot([
    { id: 'plain', url: `http://plain.example:${plain.port}/feed`, proxy: proxy(PASSWORD) },
    { id: 'secure', url: `https://secure.example:${securePort}/`, proxy: proxy(PASSWORD) },
    { id: 'wrong', url: `http://plain.example:${plain.port}/feed`, proxy: proxy('wrong') },
  ]);
  const { json, stderr } = await command(root, 'refresh --json', {
    env: { NODE_EXTRA_CA_CERTS: root.write('ca.pem', certificate.cert) },
  });
  expect(json().results.map(({ outcome }) => outcome)).toEqual(['fetched', 'fetched', 'offline']);
  expect([socks.hosts.sort(), stderr]).toEqual([['plain.example', 'secure.example'], '']);
});

/** It forwards nothing: it answers for `works.example` itself, and fails every other host. */
async function failingProxy(tunnel) {
  const proxy = createHttpServer((request, response) =>
    request.url.includes('works.example') ? response.end(feedOf('one')) : response.writeHead(502).end(),
  );
  return `http://127.0.0.1:${await listen(proxy.on('connect', (_, socket) => tunnel(socket)))}`;
}

async function outcomes(urls, proxy, more = []) {
  const store = await dataRoot([...urls.map((url, i) => ({ id: `s${i}`, url, proxy })), ...more]).open();
  return (await store.refresh()).results.map(({ outcome }) => outcome);
}

test.each([
  ['answers 502', 'http', () => {}],
  ['refuses the tunnel', 'https', (socket) => socket.end('HTTP/1.1 502 Bad Gateway\r\n\r\n')],
  ['hangs up', 'https', (socket) => socket.destroy()],
  ['closes the tunnel', 'https', (socket) => socket.end('HTTP/1.1 200 OK\r\n\r\n')],
])('a proxy that %s for every host is our outage, and for some is theirs', async (_, scheme, tunnel) => {
  const proxy = await failingProxy(tunnel);
  const urls = [...'abc'].map((host) => `${scheme}://${host}.example/feed`);
  const direct = { id: 'direct', url: (await feedServer({ '/feed': feedOf('one') })).url() };
  expect(await outcomes(urls, proxy, [direct])).toEqual(['offline', 'offline', 'offline', 'fetched']);
  expect(await outcomes([...urls, 'http://works.example/'], proxy)).toEqual([
    'failed',
    'failed',
    'failed',
    'fetched',
  ]);
  expect(await outcomes(urls.slice(0, 1), proxy)).toEqual(['failed']);
});

test('dead sources behind a proxy are blamed even when they alone are due', async () => {
  const proxy = await failingProxy(() => {});
  const sources = ['works', 'a', 'b'].map((id) => ({ id, url: `http://${id}.example/`, proxy }));
  const root = dataRoot(sources.slice(0, 1));
  const store = await root.open();
  await store.refresh();
  root.setSources(sources);
  expect((await store.refresh()).results.map(({ outcome }) => outcome)).toEqual(['skipped', 'failed', 'failed']);
});
