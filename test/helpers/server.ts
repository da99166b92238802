import { once } from 'node:events';
import { createServer } from 'node:http';
import { Agent } from 'undici';
import { onTestFinished } from 'vitest';

/** Starts any server on loopback, and closes it with its connections when the test ends. */
export async function listen(server) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}

/** `routes` maps a path to a body, an HTTP status or a handler. It may be changed at any time. */
export async function feedServer(routes = {}) {
  const requests = [];
  const server = createServer((request, response) => {
    const path = new URL(request.url, 'http://any').pathname;
    requests.push({ path, url: request.url, headers: request.headers });
    server.emit('seen');
    const route = routes[path] ?? 404;
    if (typeof route === 'function') route(request, response);
    else if (typeof route === 'number') response.writeHead(route).end();
    else response.end(route);
  });
  const port = await listen(server);
  const count = (path) => requests.filter((request) => request.path === path).length;
  return {
    routes,
    requests,
    port,
    count,
    url: (path = '/feed') => `http://127.0.0.1:${port}${path}`,
    /** Resolves once `path` has been asked for that many times. */
    async seen(path, times = 1) {
      while (count(path) < times) await once(server, 'seen');
    },
  };
}

export const reply = (status, headers, body?) => (_, response) => response.writeHead(status, headers).end(body);
export const hang = () => {};

/** A route that answers only when the test says so. */
export function gate() {
  const waiting = [];
  const route = (_, response) => waiting.push(response);
  route.open = (body, status = 200) => waiting.shift().writeHead(status).end(body);
  return route;
}

export async function closedPort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A resolver. `answer` gives an address, or an error code, or nothing for a lookup that never ends. */
export const resolver = (answer) => (host, options, callback) => {
  const found = answer(host);
  if (!found) return;
  if (found.startsWith('E')) setImmediate(callback, Object.assign(new Error(`lookup ${found}`), { code: found }));
  else
    setImmediate(() => (options.all ? callback(null, [{ address: found, family: 4 }]) : callback(null, found, 4)));
};

/**
 * Store options under which any name passes for a public host, while every connection goes to loopback.
 * `failure` gives the error code for a host that is down.
 */
export function pretendInternet(failure = (_host) => null) {
  const dispatcher = new Agent({
    pipelining: 0,
    connect: { lookup: resolver((host) => failure(host) || '127.0.0.1') },
  });
  onTestFinished(() => dispatcher.destroy());
  // The dispatcher does the connecting, so this one is asked only by the address rules, and nothing follows it.
  return { dispatcher, lookup: resolver(() => 'ENOTFOUND') };
}
