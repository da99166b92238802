import { timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { sha256 } from '../util/hashes.js';
import { hostOf, isLoopback } from '../util/web/addresses.js';
import { problem } from './problem.js';

const urlOf = (text: string): URL | null => (URL.canParse(text) ? new URL(text) : null);

/** A bearer token, or the password of a Basic login, which a browser asks for by itself. */
function offeredToken(authorization = ''): string {
  const [, scheme = '', value = ''] = /^(\w+) +(.*)$/.exec(authorization) ?? [];
  if (scheme.toLowerCase() !== 'basic') return scheme.toLowerCase() === 'bearer' ? value : '';
  const login = Buffer.from(value, 'base64').toString();
  return login.slice(login.indexOf(':') + 1);
}

/** Hashed first, so that not even the length shows in the timing. */
const isToken = (offered: string, token: string): boolean =>
  timingSafeEqual(Buffer.from(sha256(offered)), Buffer.from(sha256(token)));

/** Keeps out strangers, and the web pages open in the operator's own browser. */
export function guard(token: string | undefined): MiddlewareHandler {
  return async ({ req }, next) => {
    const origin = req.header('origin');
    const host = req.header('host') ?? '';
    const own = urlOf(`${origin?.startsWith('https:') ? 'https' : 'http'}://${host}`);
    // A page can point its own name at 127.0.0.1, and then read our answers as its own.
    if (token === undefined && !(own && isLoopback(hostOf(own)))) {
      return problem(
        403,
        'foreign_host',
        'The Host header is not a loopback name. Set SKRYA_STORE_TOKEN to serve other names.',
      );
    }
    const writes = req.method !== 'GET' && req.method !== 'HEAD';
    // A proxy may have rewritten the Host header. No page can set this one.
    const isOwn = origin === own?.origin || req.header('sec-fetch-site') === 'same-origin';
    if (writes && origin !== undefined && !isOwn) {
      return problem(403, 'foreign_origin', 'A page from another origin may not write here.');
    }
    if (
      token !== undefined &&
      req.path !== '/healthz' &&
      !isToken(offeredToken(req.header('authorization')), token)
    ) {
      // A feed reader, like a browser, sends its login only when it is asked for a Basic one.
      const isForPrograms = req.path.startsWith('/api/') && !req.path.endsWith('.atom');
      const challenge = `${isForPrograms ? 'Bearer' : 'Basic'} realm="skrya-store"`;
      const detail =
        'Send SKRYA_STORE_TOKEN as a bearer token or, in a browser, as the password with any user name.';
      return problem(401, 'unauthorized', detail, { 'www-authenticate': challenge });
    }
    return next();
  };
}
