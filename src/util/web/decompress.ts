import { brotliDecompressSync, gunzipSync, inflateRawSync, inflateSync, type ZlibOptions } from 'node:zlib';
import { codeOf } from '../errors.js';
import { SourceError } from '../failure.js';
import { overMaxBytes } from '../limits.js';

export const ACCEPT_ENCODING = 'gzip, deflate, br';

/** "deflate" is meant to have a zlib header, whose low bits are 8, but some servers send it bare. */
const inflate = (body: Buffer, options: ZlibOptions): Buffer =>
  (((body[0] ?? 0) & 0x0f) === 8 ? inflateSync : inflateRawSync)(body, options);

const DECODERS = new Map([
  ['gzip', gunzipSync],
  ['x-gzip', gunzipSync],
  ['deflate', inflate as typeof inflateSync],
  ['br', brotliDecompressSync],
]);

/** Undoes Content-Encoding, and stops as soon as the output passes `maxBytes`. */
export function decompress(body: Buffer, contentEncoding: string | undefined, maxBytes: number): Buffer {
  if (body.length > maxBytes) throw overMaxBytes(maxBytes);
  const codings = (contentEncoding ?? '').toLowerCase().split(',').slice(-3);
  try {
    return codings.reduceRight(
      (bytes, coding) =>
        (bytes.length > 0 && DECODERS.get(coding.trim())?.(bytes, { maxOutputLength: maxBytes })) || bytes,
      body,
    );
  } catch (error) {
    if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE') throw overMaxBytes(maxBytes);
    throw new SourceError('parse', `The compressed body is damaged or cut short (${codeOf(error)})`);
  }
}
