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

const FEED_PATH = /[./](?:rss|atom|xml|feed)\/?$/i;

/** Each attribute is looked for by itself, so that damage in one costs no other. */
function attributeOf(tag: string, name: string): string | undefined {
  const start = new RegExp(String.raw`[\s"']${name}\s*=\s*(["']?)`, 'i').exec(tag);
  if (!start) return undefined;
  const rest = tag.slice(start.index + start[0].length);
  const length = rest.search(VALUE_ENDS[start[1] ?? ''] as RegExp);
  return decodeHTMLAttribute(length < 0 ? rest : rest.slice(0, length)).trim();
}

/** Only a comment between tags is one. Inside a description, where a quote is open, `<!--` is text. */
function withoutComments(xml: string): string {
  const [first = '', ...rest] = xml.split(/<!--(?<=>\s{0,200}<!--)/);
  const kept = [first];
  let isQuoted = endsQuoted(first, false);
  for (const part of rest) {
    const text = isQuoted || !part.includes('-->') ? part : part.slice(part.indexOf('-->') + 3);
    kept.push(text);
    isQuoted = endsQuoted(text, isQuoted);
  }
  return kept.join('');
}

function endsQuoted(text: string, startsQuoted: boolean): boolean {
  const start = text.lastIndexOf('<outline');
  const tail = text.slice(Math.max(0, start));
  // Whatever stray quote it had, this outline is over.
  if (/(?:["']\s?\/|<\/outline)>$/.test(tail.trimEnd().slice(-12))) return false;
  const hasOddQuotes = tail.split('"').length % 2 === 0;
  return hasOddQuotes !== (start < 0 && startsQuoted);
}

/** The feeds of an OPML file, from all its folders. One that says it is a feed but has no address has `url: ''`. */
export function readOpml(bytes: Buffer): Outline[] {
  const tags = withoutComments(decodeXml(bytes).text)
    .split(/<outline(?=\s)/i)
    .slice(1);
  return tags.flatMap((tag) => {
    if (!/url|rss|atom/i.test(tag)) return [];
    const isFeed = /rss|atom/i.test(attributeOf(tag, 'type') ?? '');
    const link = attributeOf(tag, 'url') ?? '';
    const address = attributeOf(tag, '(?:xml|feed|rss)Url') ?? (isFeed || FEED_PATH.test(link) ? link : undefined);
    if (address === undefined) return [];
    // A link inside a description may have a title of its own.
    const own = tag.replace(/<a\s[^<>]*>/gi, '');
    return {
      name: printable(attributeOf(own, 'title') || attributeOf(own, 'text') || ''),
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
