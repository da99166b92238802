import { STATUS_CODES } from 'node:http';
import type { StoreErrorCode } from '../util/errors.js';

export const STATUS_OF: Record<StoreErrorCode, number> = {
  invalid_input: 400,
  not_found: 404,
  conflict: 409,
  // The request is fine, but it conflicts with the state of a file that only the operator can mend.
  config: 409,
  too_large: 413,
  bad_source: 422,
  storage: 500,
  embedding: 502,
  busy: 503,
  aborted: 503,
};

/** An error in the form of RFC 9457. */
export function problem(
  status: number,
  code: string,
  detail: string,
  headers: Record<string, string> = {},
): Response {
  const body = { type: 'about:blank', title: STATUS_CODES[status], status, code, detail };
  return new Response(JSON.stringify(body), {
    status,
    headers: { ...headers, 'content-type': 'application/problem+json' },
  });
}
