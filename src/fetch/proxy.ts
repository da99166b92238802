import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { unescape as percentDecode } from 'node:querystring';
import { buildConnector } from 'undici';
import { SourceError } from '../util/failure.js';
import { hostOf, inNetwork, isAddress, isLoopback, isNetwork } from '../util/web/addresses.js';

const PROBE_TIMEOUT_MS = 2000;
const DEFAULT_PORTS: Record<string, number> = { 'http:': 80, 'https:': 443, 'socks5:': 1080, 'socks:': 1080 };

const portOf = (url: URL): number => Number(url.port) || (DEFAULT_PORTS[url.protocol] ?? 0);

function isExempt(url: URL, rule: string): boolean {
  const host = hostOf(url);
  if (rule === '*') return true;
  if (isNetwork(rule)) return isAddress(host) && inNetwork(host, rule);
  const [, name = '', port] = /^\*?\.?\[?(.+?)\]?(?::(\d+))?$/.exec(rule) ?? [];
  return (host === name || host.endsWith(`.${name}`)) && (!port || Number(port) === portOf(url));
}

/** The proxy that HTTP_PROXY, HTTPS_PROXY and NO_PROXY pick for a URL, or `null` to go direct. */
export function proxyFromEnvironment(url: URL, env: NodeJS.ProcessEnv): string | null {
  const variable = (name: string): string => (env[name] || env[name.toUpperCase()] || '').trim();
  const proxy = variable(url.protocol === 'https:' ? 'https_proxy' : 'http_proxy');
  if (!proxy || isLoopback(hostOf(url))) return null;
  const rules = variable('no_proxy')
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  if (rules.some((rule) => isExempt(url, rule))) return null;
  const address = (proxy.includes('://') ? proxy : `http://${proxy}`).replace(/^socks5h:/, 'socks5:');
  if (URL.canParse(address) && new URL(address).protocol in DEFAULT_PORTS) return address;
  throw new SourceError('connection', 'HTTP_PROXY or HTTPS_PROXY is not an http, https or socks5 URL', {
    ours: true,
  });
}

/**
 * A request through a proxy fails in the same ways whether the proxy or the source is at fault.
 * A bare connection to the proxy tells which.
 */
export function proxyFailure(proxy: string, signal: AbortSignal): Promise<SourceError | null> {
  const url = new URL(proxy);
  return new Promise((resolve) => {
    const socket = connect({ host: hostOf(url), port: portOf(url), timeout: PROBE_TIMEOUT_MS, signal });
    const finish = (reachable: boolean): void => {
      socket.destroy();
      resolve(
        reachable ? null : new SourceError('connection', `The proxy ${url.host} is unreachable`, { ours: true }),
      );
    };
    socket.on('connect', () => finish(true));
    socket.on('error', () => finish(false));
    socket.on('timeout', () => finish(false));
  });
}

/** What a proxy answers when it cannot reach a site. */
const GATEWAY_ERRORS = [502, 503, 504];

/** Only a proxy that forwards plain HTTP can answer in a site's place. Through a tunnel, every status is the site's. */
export const couldBeFromProxy = (status: number, proxy: string, url: URL): boolean =>
  GATEWAY_ERRORS.includes(status) && url.protocol === 'http:' && !isSocks(proxy);

export const isSocks = (proxy: string): boolean => /^socks/i.test(proxy);

export function loginOf(proxy: string): { userId: string; password: string } | null {
  const { username, password } = new URL(proxy);
  return username || password ? { userId: percentDecode(username), password: percentDecode(password) } : null;
}

/** undici's own SOCKS5 agent prints a warning, has fixed timeouts, and does not decode the password. */
export function socksConnector(
  proxy: string,
  options: buildConnector.BuildOptions & { signal: AbortSignal; timeout: number },
): buildConnector.connector {
  const address = new URL(proxy);
  const startTls = buildConnector(options);

  async function tunnelTo(destination: { host: string; port: number }): Promise<Socket> {
    const { SocksClient } = await import('socks');
    const server = { host: hostOf(address), port: portOf(address) };
    const existing_socket = connect({ ...server, signal: options.signal });
    await once(existing_socket, 'connect');
    const login = { ...server, type: 5 as const, ...loginOf(proxy) };
    const { socket } = await SocksClient.createConnection({
      command: 'connect',
      proxy: login,
      destination,
      existing_socket,
      timeout: options.timeout,
    });
    return socket;
  }

  return (target, callback) => {
    const isSecure = target.protocol === 'https:';
    tunnelTo({ host: target.hostname, port: Number(target.port) || (isSecure ? 443 : 80) }).then(
      (socket) => (isSecure ? startTls({ ...target, httpSocket: socket }, callback) : callback(null, socket)),
      (error: Error) => callback(error, null),
    );
  };
}
