import { VERSION } from '../package.js';
import { fingerprint } from '../util/hashes.js';

/** Weak, because the same content comes with the time of each answer in it. */
export const etagOf = (content: unknown): string => `W/"${fingerprint(JSON.stringify([VERSION, content]))}"`;

export const isCached = (ifNoneMatch: string | undefined, etag: string): boolean =>
  (ifNoneMatch ?? '').split(/\s*,\s*/).some((tag) => tag === '*' || tag === etag || `W/${tag}` === etag);

/** Without a body, the answer is 304. */
export const jsonAnswer = (etag: string, body: string | ReadableStream | null): Response =>
  new Response(body, { status: body === null ? 304 : 200, headers: { etag, 'content-type': 'application/json' } });
