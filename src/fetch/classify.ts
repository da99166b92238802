import { STATUS_CODES } from 'node:http';
import { codeOf, messageOf } from '../util/errors.js';
import { SourceError } from '../util/failure.js';
import { SECOND } from '../util/time.js';
import { isBotWall } from '../util/web/bot-wall.js';

const DNS = /^(?:ENOTFOUND|EAI_\w+|ENODATA|ESERVFAIL)$/;
const ROUTING = /^(?:E(?:NET|HOST)(?:UNREACH|DOWN)|EADDRNOTAVAIL)$/;
const EXHAUSTED = /^(?:EMFILE|ENFILE|ENOBUFS|ENOMEM)$/;
const TIMEOUT = /^(?:ETIMEDOUT|UND_ERR_\w+_TIMEOUT)$/;
const TLS = /CERT|^ERR_(?:TLS|SSL|OSSL)|^UNABLE_TO_|^EPROTO$|^INVALID_(?:CA|PURPOSE)$|^UND_ERR_PRX_TLS$/;

/** A host with several addresses fails once for each. One that was reached says more than one with no route. */
function mostTelling(error: unknown): unknown {
  if (!(error instanceof AggregateError)) return error;
  return error.errors.find((each) => !ROUTING.test(codeOf(each))) ?? error.errors[0];
}

/** OpenSSL's own messages are a line of hex and source paths; its `reason` is the readable part. */
const tlsReason = (error: unknown): string =>
  error instanceof Error && 'reason' in error && typeof error.reason === 'string'
    ? error.reason
    : messageOf(error);

export function networkFailure(thrown: unknown, url: URL): SourceError {
  if (thrown instanceof SourceError) return thrown;
  const error = mostTelling(thrown);
  const code = codeOf(error);
  const message = messageOf(error);
  if (DNS.test(code))
    return new SourceError('dns', `DNS lookup of ${url.hostname} failed (${code})`, { unreachable: true });
  if (ROUTING.test(code))
    return new SourceError('connection', `No route to ${url.host} (${code})`, { unreachable: true });
  if (EXHAUSTED.test(code))
    return new SourceError('connection', `This machine is out of sockets (${code})`, { ours: true });
  if (TIMEOUT.test(code)) return new SourceError('timeout', `Timed out waiting for ${url.host}`);
  if (TLS.test(code)) return new SourceError('tls', `TLS with ${url.host} failed: ${tlsReason(error)}`);
  if (/^Proxy .*\(407\)/.test(message))
    return new SourceError('connection', 'The proxy refused our credentials', { ours: true });
  return new SourceError('connection', `Connection to ${url.host} failed: ${message}`);
}

function retryAfterMs(value: string | undefined, now: number): number | undefined {
  if (value === undefined) return undefined;
  // HTTP dates are always GMT, though the oldest form does not say so.
  const wait = /^\d+$/.test(value)
    ? Number(value) * SECOND
    : Date.parse(`${value.replace(/ GMT$/, '')} GMT`) - now;
  return wait > 0 ? wait : undefined;
}

export interface ErrorResponse {
  status: number;
  header(name: string): string | undefined;
  /** The start of the body, where it is worth reading. */
  page: string;
}

/** The wording is the standard one for the status, since a server's own could say anything. */
export function httpFailure({ status, header, page }: ErrorResponse, now: number): SourceError {
  const message = `HTTP ${status}: ${STATUS_CODES[status] ?? 'Unknown Status'}`;
  const mayAskToWait = status === 429 || status === 503;
  const details = {
    httpStatus: status,
    retryAfterMs: mayAskToWait ? retryAfterMs(header('retry-after'), now) : undefined,
  };
  if (status === 429) return new SourceError('rate_limited', message, details);
  const challenged = header('cf-mitigated') === 'challenge' || header('x-amzn-waf-action') !== undefined;
  return new SourceError(challenged || isBotWall(page) ? 'blocked' : 'http', message, details);
}
