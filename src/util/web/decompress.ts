import {
  brotliDecompressSync,
  constants,
  gunzipSync,
  inflateRawSync,
  inflateSync,
  type Zlib,
  type ZlibOptions,
} from 'node:zlib';
import { codeOf } from '../errors.js';
import { SourceError } from '../failure.js';
import { overMaxBytes } from '../limits.js';
import { shorten } from '../text.js';

export const ACCEPT_ENCODING = 'gzip, deflate, br';

/** "deflate" is meant to have a zlib header, whose low bits are 8, but some servers send it bare. */
const inflate = (body: Buffer, options: ZlibOptions): Buffer =>
  (((body[0] ?? 0) & 0x0f) === 8 ? inflateSync : inflateRawSync)(body, options);

const MAX_LAYERS = 3;
const GZIP_TRAILER_BYTES = 8;

const isGzip = (bytes: Buffer): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

/** Whether it starts as a feed or a page does, perhaps after a byte order mark. */
const isPlain = (bytes: Buffer): boolean =>
  /^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*[<{[]/.test(bytes.toString('latin1', 0, 200));

/** How much of `bytes` zlib reads. With `info` it returns its engine too, though Node's types do not say so. */
const lengthRead = (read: typeof gunzipSync, bytes: Buffer, options: ZlibOptions): number =>
  (read(bytes, { ...options, info: true }) as unknown as { engine: Zlib }).engine.bytesWritten;

/** Some servers append a line of their own, which zlib would take for the start of another stream. */
function gunzip(bytes: Buffer, options: ZlibOptions): Buffer {
  try {
    return gunzipSync(bytes, options);
  } catch (error) {
    if (!/^Z_(?:DATA|BUF)_ERROR$/.test(codeOf(error))) throw error;
    // `Z_BLOCK` stops zlib at the end of the header.
    const header = lengthRead(gunzipSync, bytes, { finishFlush: constants.Z_BLOCK });
    const end = header + lengthRead(inflateRawSync, bytes.subarray(header), options) + GZIP_TRAILER_BYTES;
    if (isGzip(bytes.subarray(end))) throw error;
    return gunzipSync(bytes.subarray(0, end), options);
  }
}

/** Undoes one coding that the header names. Servers name codings that they have not applied, so the bytes come first. */
function decode(bytes: Buffer, coding: string, options: ZlibOptions): Buffer {
  if (isGzip(bytes)) return gunzip(bytes, options);
  if (bytes.length === 0 || ['', 'identity', 'gzip', 'x-gzip'].includes(coding)) return bytes;
  try {
    if (coding === 'deflate') return inflate(bytes, options);
    if (coding === 'br') return brotliDecompressSync(bytes, options);
  } catch (error) {
    if (!isPlain(bytes)) throw error;
  }
  if (isPlain(bytes)) return bytes;
  throw new SourceError(
    'parse',
    `The body has the Content-Encoding "${shorten(coding, 30)}", which we cannot read`,
  );
}

/** Undoes Content-Encoding and gzip that no header names, and stops as soon as the output passes `maxBytes`. */
export function decompress(body: Buffer, contentEncoding: string | undefined, maxBytes: number): Buffer {
  if (body.length > maxBytes) throw overMaxBytes(maxBytes);
  const codings = (contentEncoding ?? '').toLowerCase().split(',').slice(-MAX_LAYERS);
  try {
    // One more than are named, for a .gz file that the server has compressed again.
    return ['', ...codings].reduceRight(
      (bytes, coding) => decode(bytes, coding.trim(), { maxOutputLength: maxBytes }),
      body,
    );
  } catch (error) {
    if (error instanceof SourceError) throw error;
    if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE') throw overMaxBytes(maxBytes);
    throw new SourceError('parse', `The compressed body is damaged or cut short (${codeOf(error)})`);
  }
}
