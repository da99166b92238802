// The two ways in which rss-parser gets a feed: as it stands, or as `repairFeed` has written it again.
import Parser from 'rss-parser';
import { isFirstSight, memoized } from '../../util/collections.js';
import { attributesOf } from './markup.js';
import { RAW, TEXT_FIELDS } from './repair.js';
import { ENTRY_ELEMENTS } from './xml-entry.js';
import type { XmlElement } from './xml-node.js';

export type ParsedDocument = XmlElement & { items: XmlElement[] };

const FEED_ELEMENTS = ['title', 'link', 'ttl', 'author'];
export const LOCAL_NAMES = new Set([...FEED_ELEMENTS, ...ENTRY_ELEMENTS].map((name) => name.replace(/.*:/, '')));

/** The prefix we know each namespace by, whatever a feed binds it to. */
const PREFIXES: [namespace: RegExp, prefix: string][] = [
  [/w3\.org\/2005\/atom|purl\.org\/atom\/ns|purl\.org\/rss\/1\.0\/?$/i, ''],
  [/purl\.org\/dc\//i, 'dc:'],
  [/purl\.org\/rss\/1\.0\/modules\/slash/i, 'slash:'],
  [/purl\.org\/syndication\/thread/i, 'thr:'],
  [/modules\/content/i, 'content:'],
  [/yahoo\.com\/mrss/i, 'media:'],
  [/itunes\.com/i, 'itunes:'],
  [/1999\/xhtml/i, 'xhtml:'],
];

/** `name` is in lower case, and starts with `RAW`. */
function knownName(name: string, namespaces: Map<string, string>): string {
  const colon = name.indexOf(':');
  if (colon < 0) return name;
  const prefix = name.slice(RAW.length, colon);
  const namespace = namespaces.get(prefix) ?? (prefix === 'atom' ? 'w3.org/2005/atom' : '');
  const known = PREFIXES.find(([pattern]) => pattern.test(namespace));
  return known ? RAW + known[1] + name.slice(colon + 1) : name;
}

const asFields = (names: string[]) => names.map((name) => [name, name, { keepArray: true }]);
// rss-parser takes the same field triples for the feed as for items, though its types say otherwise.
const CUSTOM_FIELDS = {
  feed: asFields(FEED_ELEMENTS.map((name) => RAW + name)),
  item: asFields(['$', ...ENTRY_ELEMENTS.map((name) => RAW + name)]),
} as unknown as Parser.CustomFields<XmlElement, XmlElement>;

/** A Parser that has met an error can hang when it is used again, so each document gets its own. */
const newParser = (xml2js: Parser.ParserOptions<XmlElement, XmlElement>['xml2js']) =>
  new Parser<XmlElement, XmlElement>({
    customFields: CUSTOM_FIELDS,
    defaultRSS: 2,
    xml2js: { ...xml2js, attrNameProcessors: [(name: string) => name.toLowerCase()] },
  });

export function parseRepairedDocument(
  xml: Buffer | string,
  namespaces: Map<string, string>,
): Promise<ParsedDocument> {
  const rename = (name: string): string => knownName(name.toLowerCase(), namespaces);
  return newParser({ strict: false, tagNameProcessors: [rename] }).parseString(xml.toString());
}

// A feed within these is within every limit, and its whole tree takes little memory.
const MAX_ORDINARY_CHARS = 1024 * 1024;
const MAX_ORDINARY_ELEMENTS = 10_000;
const MAX_ORDINARY_PATH = 150;
/** Valid XML that rss-parser would read otherwise than a browser: a base, XHTML, or a character by its Windows code. */
const NEEDS_REPAIR = /xml:base|type\s*=\s*["'][^"'<>]{0,30}xhtml|&#0*(?:1[2-5]\d;|x0*[89][\da-f];)/i;
const FRAMES = new Map([
  ['rss', '/rss'],
  ['channel', '/rss/channel'],
  ['item', '/rss/channel/item'],
  ['feed', '/feed'],
  ['entry', '/feed/entry'],
]);

/** Whether the element at `path` is where it belongs. Markup inside a text would lose its order. */
function isInPlace(path: string): boolean {
  const [parent = '', name = ''] = path.split('/').slice(-2);
  const localOf = (element: string): string => element.slice(Math.max(RAW.length, element.indexOf(':') + 1));
  if (FRAMES.has(name)) return FRAMES.get(name) === path;
  const isInText = TEXT_FIELDS.has(localOf(parent)) && parent !== `${RAW}media:content`;
  return path.length <= MAX_ORDINARY_PATH && !isInText && !FRAMES.has(localOf(name));
}

/** An ordinary, well-formed RSS 2 or Atom feed in one pass, or `null` if it needs repair. `xml` starts at its root. */
export async function parseOrdinary(xml: string): Promise<ParsedDocument | null> {
  const declarations = xml.match(/\sxmlns:[^<>=]{1,50}=\s*["'][^<>"']{0,200}["']/g) ?? [];
  const namespaces = new Map(
    declarations.flatMap(attributesOf).map(([name, uri]) => [name.slice('xmlns:'.length), uri]),
  );
  const rename = memoized((name: string) =>
    FRAMES.has(name) ? name : knownName(RAW + name.toLowerCase(), namespaces),
  );
  let elements = 0;
  const checked = new Set<string>();
  function validator(path: string, _: unknown, element: unknown): unknown {
    if (++elements > MAX_ORDINARY_ELEMENTS || (isFirstSight(checked, path) && !isInPlace(path)))
      throw new Error('The feed is not ordinary');
    return element;
  }
  return newParser({ tagNameProcessors: [rename], validator })
    .parseString(xml)
    .catch(() => null);
}

/** A CDATA section that has lost its end is valid XML, and swallows the entry after it. */
const hasWholeSections = (xml: string): boolean => xml.split('<![CDATA[').length === xml.split(']]>').length;

export const mayBeOrdinary = (xml: string): boolean =>
  xml.length <= MAX_ORDINARY_CHARS &&
  /^<(?:rss|feed)[\s>]/.test(xml) &&
  !NEEDS_REPAIR.test(xml) &&
  hasWholeSections(xml);
