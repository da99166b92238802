import { decodeHTMLAttribute } from 'entities/decode';
import { escapeUTF8 } from 'entities/escape';
import { printable } from '../util/text.js';
import { decodeXml } from '../util/web/decode.js';

export interface Outline {
  name: string;
  url: string;
}

/** A quote ends a value only where another attribute or the tag's end follows: exporters leave quotes unescaped. */
const VALUE_ENDS: Record<string, RegExp> = {
  '"': /"(?=\s*(?:[\w:.-]{1,50}\s*=|\/?>|$))/,
  "'": /'(?=\s*(?:[\w:.-]{1,50}\s*=|\/?>|$))/,
  '': /\s|\/?>/,
};

/** Each attribute is looked for by itself, so that damage in one costs no other. */
function attributeOf(tag: string, name: string): string | undefined {
  const start = new RegExp(String.raw`[\s"']${name}\s*=\s*(["']?)`, 'i').exec(tag);
  if (!start) return undefined;
  const rest = tag.slice(start.index + start[0].length);
  const length = rest.search(VALUE_ENDS[start[1] ?? ''] as RegExp);
  return decodeHTMLAttribute(length < 0 ? rest : rest.slice(0, length)).trim();
}

/** Only a comment between tags is one. Inside a description, `<!--` is text. */
function withoutComments(xml: string): string {
  const [first = '', ...rest] = xml.split(/<!--(?<=>\s{0,200}<!--)/);
  const afterComment = (part: string): string =>
    part.includes('-->') ? part.slice(part.indexOf('-->') + 3) : part;
  return first + rest.map(afterComment).join('');
}

/** The feeds of an OPML file, from all its folders. One that says it is a feed but has no address has `url: ''`. */
export function readOpml(bytes: Buffer): Outline[] {
  const tags = withoutComments(decodeXml(bytes).text)
    .split(/<outline(?=\s)/i)
    .slice(1);
  return tags.flatMap((tag) => {
    if (!/url|rss|atom/i.test(tag)) return [];
    const isFeed = /rss|atom/i.test(attributeOf(tag, 'type') ?? '');
    const address = attributeOf(tag, 'xmlUrl') ?? (isFeed ? (attributeOf(tag, 'url') ?? '') : undefined);
    if (address === undefined) return [];
    return {
      name: printable(attributeOf(tag, 'title') || attributeOf(tag, 'text') || ''),
      url: address.split('"')[0] ?? '',
    };
  });
}

const escapeMarkup = (text: string): string => escapeUTF8(printable(text));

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
