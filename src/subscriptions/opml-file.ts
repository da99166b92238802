import { decodeBuffer } from 'encoding-sniffer';
import { escapeUTF8 } from 'entities/escape';
import { Parser } from 'htmlparser2';
import { oneLine } from '../util/text.js';

export interface Outline {
  name: string;
  url: string;
}

const MAX_TAG_LENGTH = 20_000;

/** The feeds of an OPML file, from all its folders. */
export function readOpml(bytes: Buffer): Outline[] {
  const xml = decodeBuffer(bytes, { defaultEncoding: 'utf-8' }).replace(/<!--[\s\S]*?(?:-->|$)/g, '');
  const outlines: Outline[] = [];
  const parser = new Parser({
    onopentag(_, { xmlurl, url, type = '', title, text }) {
      const address = (xmlurl ?? (/rss|atom/i.test(type) ? url : ''))?.trim();
      if (address) outlines.push({ name: oneLine(title || text || ''), url: address });
    },
  });
  // Each tag alone: folders mean nothing here, and a stray quote then cannot swallow the next feed.
  for (const tag of xml.split(/<outline(?=\s)/i).slice(1)) {
    if (/url/i.test(tag)) parser.parseComplete(`<outline${tag.slice(0, MAX_TAG_LENGTH)}`);
  }
  return outlines;
}

const escapeMarkup = (text: string): string => escapeUTF8(oneLine(text));

export function writeOpml(title: string, outlines: Outline[]): string {
  const line = ({ name, url }: Outline): string =>
    `    <outline type="rss" text="${escapeMarkup(name)}" title="${escapeMarkup(name)}" xmlUrl="${escapeMarkup(url)}"/>`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<opml version="2.0">',
    `  <head><title>${escapeMarkup(title)}</title></head>`,
    '  <body>',
    ...outlines.map(line),
    '  </body>',
    '</opml>',
    '',
  ].join('\n');
}
