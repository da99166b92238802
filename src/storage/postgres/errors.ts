import { codeOf, messageOf, StoreError } from '../../util/errors.js';
import { scrub, secretsInUrl, spellings } from '../../util/web/secrets.js';

/** A lock that was not to be had, or two writers that waited for each other. */
const BUSY = /^(?:55P03|40P01|40001)$/;
/** The server is going down, starting up or full, or has ended the session. */
const SERVER_AWAY = /^(?:08|57P|53300|25P03)/;

/** Whether the server gave no answer, or said that it cannot give one. Its own errors have a severity. */
export const isOutage = (error: unknown): boolean =>
  !(error instanceof Object && 'severity' in error) || SERVER_AWAY.test(codeOf(error));

/** For messages: without the login or the options. */
export function nameOf(url: string): string {
  const { host = '', pathname = '' } = URL.parse(url) ?? {};
  return `PostgreSQL at ${host}${pathname}`;
}

export function causeOf(error: unknown, url: string): string {
  const secrets = spellings(secretsInUrl(url).filter((secret) => URL.parse(url)?.username !== secret));
  return scrub(messageOf(error) || codeOf(error), secrets);
}

export function explainPostgresError(error: unknown, url: string): StoreError {
  if (BUSY.test(codeOf(error)))
    return new StoreError('busy', `${nameOf(url)} is locked by another process. Try again, or end that process.`);
  return new StoreError('storage', `Cannot use ${nameOf(url)}: ${causeOf(error, url)}.`);
}
