import type { IncomingMessage } from 'node:http';
import { StoreError } from '../util/errors.js';
import { parseJsonInput } from '../util/files/input-file.js';
import { checkSize } from '../util/files/json-file.js';
import { MIB } from '../util/limits.js';

const MAX_BODY_BYTES = 16 * MIB;
/** A client that is cut off while it sends sees a broken pipe, not our 413. So this much more is read and dropped. */
const MAX_DRAINED_BYTES = 4 * MAX_BODY_BYTES;

async function readBody(request: IncomingMessage): Promise<Buffer<ArrayBuffer>> {
  checkSize('The body', Number(request.headers['content-length'] ?? 0), MAX_BODY_BYTES);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size <= MAX_BODY_BYTES) chunks.push(chunk);
    else if (size > MAX_DRAINED_BYTES) break;
  }
  checkSize('The body', size, MAX_BODY_BYTES);
  return Buffer.concat(chunks);
}

/** No body at all is an empty object, so that `curl -X POST` is enough for a refresh. */
export async function jsonBody(request: IncomingMessage): Promise<unknown> {
  const body = await readBody(request);
  return body.length === 0 ? {} : parseJsonInput('The body', body);
}

export async function formBody(request: IncomingMessage): Promise<FormData> {
  const body = await readBody(request);
  if (body.length === 0) return new FormData();
  const headers = { 'content-type': request.headers['content-type'] ?? '' };
  return new Response(body, { headers }).formData().catch(() => {
    throw new StoreError('invalid_input', 'The body is not a form.');
  });
}
