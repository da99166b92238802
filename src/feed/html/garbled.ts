import { isAscii, isUtf8 } from 'node:buffer';

/** What a wrong encoding leaves behind. */
const DEBRIS = new RegExp(
  [
    // Bytes that the encoding lacks, as they stand and after a further trip through GBK.
    /\ufffd|锟斤拷/,
    // One East Asian encoding read as another lands in the private use area.
    /[\ue000-\uf8ff]/,
    // UTF-8 read as Windows-1252.
    /[ÂÃÐÑ][\x80-\xbf]|â€|[ã-é][\x80-\xbf\u0152-\u0192\u02c6\u02dc\u2013-\u2122]{2}/,
    // Any other script read as Windows-1252.
    /[À-ÖØ-öø-ÿ][\xa1-\xff]{3,}/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'g',
);
const NOT_ASCII = /[^\0-~]/g;
/** A sound article may have lost a few characters, or quote some debris. */
const MAX_DEBRIS = { count: 3, share: 0.015 };

/** Whether `text`, taken from the `page` that was decoded from `bytes`, is unreadable. */
export function isGarbled(text: string, page: string, bytes: Buffer): boolean {
  // Text in another encoding is all but never valid UTF-8 too, so such a page is mislabelled.
  const isMislabelled = !isAscii(bytes) && isUtf8(bytes) && page !== new TextDecoder().decode(bytes);
  const debris = text.length - text.replace(isMislabelled ? NOT_ASCII : DEBRIS, '').length;
  return debris > MAX_DEBRIS.count && debris > text.length * MAX_DEBRIS.share;
}
