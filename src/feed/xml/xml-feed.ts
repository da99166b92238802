import Parser from 'rss-parser';
import { isWebUrl, resolveUrl } from '../../util/web/links.js';
import type { Feed, FeedContext } from '../feed.js';
import type { Entry } from '../types.js';
import { expandDeclaredEntities } from './entities.js';
import { RAW, type RepairedFeed, repairFeed } from './repair.js';
import { authorsOf } from './xml-details.js';
import { ENTRY_ELEMENTS, titleOf, toRawEntry } from './xml-entry.js';
import type { XmlElement } from './xml-node.js';
import { attribute, childrenOf, textOf } from './xml-node.js';

const ROOT_OR_COMMENT = /<!--|<(?:[\w.-]{1,50}:)?(rss|feed|rdf)(?=[\s>/])/gi;
const FEED_ELEMENTS = ['title', 'link', 'ttl', 'author'];
const LOCAL_NAMES = new Set([...FEED_ELEMENTS, ...ENTRY_ELEMENTS].map((name) => name.replace(/.*:/, '')));

/** The prefix we know each namespace by, whatever a feed binds it to. */
const PREFIXES: [namespace: RegExp, prefix: string][] = [
  [/w3\.org\/2005\/atom|purl\.org\/atom\/ns|purl\.org\/rss\/1\.0\/?$/i, ''],
  [/purl\.org\/dc\//i, 'dc:'],
  [/modules\/content/i, 'content:'],
  [/yahoo\.com\/mrss/i, 'media:'],
  [/itunes\.com/i, 'itunes:'],
  [/1999\/xhtml/i, 'xhtml:'],
];

/** Skips whatever comes before the root: a PHP warning, a stylesheet, a comment. */
function findRoot(text: string): { at: number; isAtom: boolean } | null {
  const pattern = new RegExp(ROOT_OR_COMMENT);
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    if (match[1]) return { at: match.index, isAtom: match[1].toLowerCase() === 'feed' };
    pattern.lastIndex = text.indexOf('-->', match.index);
    if (pattern.lastIndex < 0) break;
  }
  return null;
}

/** Also undoes the upper-casing that comes with the XML parser's lenient mode. */
function nameMapper(namespaces: Map<string, string>): (name: string) => string {
  return (upperCase) => {
    const name = upperCase.toLowerCase();
    const colon = name.indexOf(':');
    if (colon < 0) return name;
    const prefix = name.slice(RAW.length, colon);
    const namespace = namespaces.get(prefix) ?? (prefix === 'atom' ? 'w3.org/2005/atom' : '');
    const known = PREFIXES.find(([pattern]) => pattern.test(namespace));
    return known ? RAW + known[1] + name.slice(colon + 1) : name;
  };
}

const asFields = (names: string[]) => names.map((name) => [name, name, { keepArray: true }]);
const CUSTOM_FIELDS = {
  feed: asFields(FEED_ELEMENTS.map((name) => RAW + name)),
  item: asFields(['$', ...ENTRY_ELEMENTS.map((name) => RAW + name)]),
};

function parseDocument(
  xml: Buffer | string,
  namespaces: Map<string, string>,
): Promise<XmlElement & { items: XmlElement[] }> {
  // A Parser that has met an error can hang when it is used again, so each document gets its own.
  const parser = new Parser<XmlElement, XmlElement>({
    // rss-parser takes the same field triples for the feed as for items, though its types say otherwise.
    customFields: CUSTOM_FIELDS as unknown as Parser.CustomFields<XmlElement, XmlElement>,
    xml2js: {
      strict: false,
      tagNameProcessors: [nameMapper(namespaces)],
      attrNameProcessors: [(name: string) => name.toLowerCase()],
    },
  });
  return parser.parseString(xml.toString());
}

/** A feed read from a file has no address, but usually says where it lives. */
function feedBaseOf(head: XmlElement, repaired: RepairedFeed, baseUrl: string | undefined): string | undefined {
  const ownAddress = childrenOf(head, 'link')
    .map((link) => textOf(link) || attribute(link, 'href'))
    .find(isWebUrl);
  return repaired.bases.reduce((outer, base) => resolveUrl(base, outer) ?? outer, baseUrl ?? ownAddress);
}

/** RSS or Atom of any version, or `null` if the text is neither. It lets go of the text before it parses. */
export function readXmlFeed(text: string, context: FeedContext): Promise<Feed> | null {
  const root = findRoot(text);
  if (!root) return null;
  const prolog = text.slice(0, root.at);
  // A page about feeds may have a sample in it.
  if (
    /<html[\s>]/i.test(prolog) &&
    /^<(?:script|textarea|pre)/i.test(prolog.match(/<\/?(?:script|textarea|pre)\b/gi)?.at(-1) ?? '')
  )
    return null;
  const repaired = repairFeed(expandDeclaredEntities(prolog, text.slice(root.at)), root.isAtom, LOCAL_NAMES);
  // A web page can mention <feed> or carry a block of RDF.
  const isOtherDocument = /<html[\s>]/i.test(prolog) || !(repaired.hasChannel || repaired.truncated);
  return repaired.entries === 0 && isOtherDocument ? null : parseRepaired(repaired, root.isAtom, context);
}

async function parseRepaired(repaired: RepairedFeed, isAtom: boolean, context: FeedContext): Promise<Feed> {
  const { documents, namespaces } = repaired;

  const head = await parseDocument(documents.pop() ?? '', namespaces);
  const base = feedBaseOf(head, repaired, context.baseUrl);
  const entries: Entry[] = [];
  const take = (items: XmlElement[]): void => {
    for (const item of items) {
      const raw = toRawEntry(item, base, context.timezone, isAtom);
      // In Atom, the feed's author is that of every entry that names none.
      if (isAtom && raw.authors?.length === 0) raw.authors = authorsOf(head);
      entries.push(context.finish(raw));
    }
  };
  for (let xml = documents.shift(); xml; xml = documents.shift())
    take((await parseDocument(xml, namespaces)).items);
  take(head.items);

  const ttlMinutes = Number.parseInt(textOf(childrenOf(head, 'ttl')[0]), 10);
  return {
    title: titleOf(childrenOf(head, 'title')[0] ?? '', isAtom),
    entries,
    ttlSeconds: ttlMinutes > 0 ? Math.min(ttlMinutes, 1e6) * 60 : null,
    truncated: repaired.truncated,
  };
}
