import { codeOf, messageOf, StoreError } from '../../util/errors.js';
import { redact, secretsInUrl, spellings } from '../../util/web/secrets.js';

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

/** A word or a number, such as a message may have by chance. */
const ORDINARY = /^(?:[a-z]{1,15}|[\d.]{1,9}|.{1,3})$/i;

/** What to do, by the error's code and text. */
const REMEDIES: [sign: RegExp, remedy: string][] = [
  [
    /^(?:\w*SELF_SIGNED_CERT|UNABLE_TO_(?:VERIFY_LEAF|GET_ISSUER))/,
    "Download the provider's CA certificate, and add sslrootcert=/path/to/ca.pem to the URL. To encrypt without checking who answers, use sslmode=no-verify.",
  ],
  [
    /^ERR_TLS_CERT_ALTNAME_INVALID/,
    'Use the host name that the certificate has, or check only its CA with sslmode=verify-ca and sslrootcert.',
  ],
  [
    /^CERT_(?:HAS_EXPIRED|NOT_YET_VALID)/,
    "Check this machine's clock, and the dates of the server's and the CA's certificates.",
  ],
  [
    /^(?:ENOENT|EACCES|EISDIR) .*, (?:open|read)\b/,
    'Check the files that sslrootcert, sslcert and sslkey name in the URL.',
  ],
  [/does not support SSL/, 'Turn TLS on there or, on a network that you trust, use sslmode=disable.'],
  [/^28000 .*(?:no encryption|SSL off)/, 'If the server requires TLS, add sslmode=verify-full to the URL.'],
  [
    /^ .*(?:connection timeout|timeout expired|timeout exceeded|read timeout)/,
    'If the database pauses when idle, give it time to wake with connect_timeout=30 in the URL.',
  ],
  [
    /^42501 /,
    "Have the tables' owner grant this role SELECT ON ALL TABLES IN SCHEMA, and for writing also INSERT, UPDATE and DELETE.",
  ],
  [
    /^42P07 /,
    'Another program has a table of that name. Make a schema for the store, and add options=-csearch_path%3D<schema> to the URL.',
  ],
];

/** A server does not quote the password. Masking one that its message has by chance would tell what it is. */
export function causeOf(error: unknown, url: string): string {
  const names = `${URL.parse(url)?.username} ${nameOf(url)}`;
  const secrets = spellings(secretsInUrl(url)).filter((it) => !ORDINARY.test(it) && !names.includes(it));
  return redact(messageOf(error) || codeOf(error), secrets);
}

export const readOnlyError = (url: string): StoreError =>
  new StoreError(
    'storage',
    `${nameOf(url)} is read-only for this connection, and this has to write. Use a role that may write, on the primary server.`,
  );

export function explainPostgresError(error: unknown, url: string): StoreError {
  if (BUSY.test(codeOf(error)))
    return new StoreError('busy', `${nameOf(url)} is locked by another process. Try again, or end that process.`);
  const remedy = REMEDIES.find(([sign]) => sign.test(`${codeOf(error)} ${messageOf(error)}`))?.[1] ?? '';
  return new StoreError('storage', `Cannot use ${nameOf(url)}: ${causeOf(error, url)}. ${remedy}`.trimEnd());
}
