import { decodeBuffer } from 'encoding-sniffer';
import { escapeUTF8 } from 'entities/escape';
import { Parser } from 'htmlparser2';
import { oneLine } from '../domain/text.js';

export interface Outline {
  name: string;
  url: string;
}

/** The feeds of an OPML file, from all its folders. */
export function readOpml(bytes: Buffer): Outline[] {
  const xml = decodeBuffer(bytes, { defaultEncoding: 'utf-8' }).replace(/<!--[\s\S]*?(?:-->|$)/g, '');
  const outlines: Outline[] = [];
  const parser = new Parser(
    {
      onopentag(_, { xmlurl, title, text }) {
        if (xmlurl?.trim()) outlines.push({ name: oneLine(title || text || ''), url: xmlurl.trim() });
      },
    },
    { recognizeSelfClosing: true },
  );
  // Each tag alone: folders mean nothing here, and the parser's time grows with the square of the nesting.
  for (const [tag] of xml.matchAll(/<outline\s(?:"[^"]{0,9000}"|'[^']{0,9000}'|[^<>"']){0,500}>/gi)) {
    parser.write(`${tag}</outline>`);
  }
  parser.end();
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
