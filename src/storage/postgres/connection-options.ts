// What the driver makes of a URL, where that is not what the URLs of providers mean.
import { StoreError } from '../../util/errors.js';

const DEFAULT_TIMEOUT_SECONDS = 4;
/** A timer that is set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface ConnectionOptions {
  connectionString: string;
  /** For connecting, and for a first statement that has no work in it. 0 is no limit. */
  timeoutMs: number;
}

function timeoutOf(given: string | undefined): number {
  const seconds = Number(given?.trim() || DEFAULT_TIMEOUT_SECONDS);
  if (!Number.isFinite(seconds))
    throw new StoreError('config', 'connect_timeout must be a number of seconds, as in connect_timeout=30.');
  return Math.min(Math.max(0, Math.ceil(seconds * 1000)), LONGEST_TIMER_MS);
}

/**
 * pg checks the whole certificate under `prefer`, `require` and `verify-ca`, and warns at length that its next version
 * will not. Saying what is meant keeps the check, and ends the warning.
 */
function tlsOverrides({ sslmode = '', sslrootcert, uselibpqcompat }: Record<string, string>): string[] {
  if (sslrootcert === 'system') return ['sslrootcert=', 'sslmode=verify-full'];
  if (uselibpqcompat === 'true') return [];
  if (sslmode === 'verify-ca' && sslrootcert) return ['uselibpqcompat=true'];
  return ['prefer', 'require', 'verify-ca'].includes(sslmode) ? ['sslmode=verify-full'] : [];
}

/** It works on the text, because `URL` cannot read a socket's. Of a repeated parameter, pg takes the last. */
export function connectionOptions(url: string): ConnectionOptions {
  const address = url.replace(/#.*/s, '');
  const given = Object.fromEntries(new URLSearchParams(/\?.*/s.exec(address)?.[0]));
  return {
    connectionString: [address, ...tlsOverrides(given)].join('&'),
    timeoutMs: timeoutOf(given.connect_timeout ?? process.env.PGCONNECT_TIMEOUT),
  };
}
