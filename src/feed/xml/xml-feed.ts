import type { Entry } from '../../storage/rows/items.js';
import { isWebUrl, resolveUrl } from '../../util/web/links.js';
import type { Feed, FeedContext } from '../feed.js';
import { expandDeclaredEntities } from './entities.js';
import type { ParsedDocument } from './parse-xml.js';
import { LOCAL_NAMES, mayBeOrdinary, parseOrdinary, parseRepairedDocument } from './parse-xml.js';
import { type RepairedFeed, repairFeed } from './repair.js';
import { authorsOf } from './xml-details.js';
import { titleOf, toRawEntry } from './xml-entry.js';
import type { XmlElement } from './xml-node.js';
import { attribute, childrenOf, textOf } from './xml-node.js';

const ROOT_OR_COMMENT = /<!--|<(?:[\w.-]{1,50}:)?(rss|feed|rdf)(?=[\s>/])/gi;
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

/** A feed read from a file has no address, but usually says where it lives. */
function feedBaseOf(head: XmlElement, bases: string[], baseUrl: string | undefined): string | undefined {
  const ownAddress = childrenOf(head, 'link')
    .map((link) => textOf(link) || attribute(link, 'href'))
    .find(isWebUrl);
  return bases.reduce((outer, base) => resolveUrl(base, outer) ?? outer, baseUrl ?? ownAddress);
}

/** `head` has the feed's own elements and its last entries, and `repaired` any entries before those. */
async function toFeed(
  head: ParsedDocument,
  repaired: RepairedFeed | null,
  isAtom: boolean,
  context: FeedContext,
): Promise<Feed> {
  const base = feedBaseOf(head, repaired?.bases ?? [], context.baseUrl);
  const entries: Entry[] = [];
  const take = (items: XmlElement[]): void => {
    for (const item of items) {
      const raw = toRawEntry(item, base, context, isAtom);
      // In Atom, the feed's author is that of every entry that names none.
      if (isAtom && raw.authors?.length === 0) raw.authors = authorsOf(head);
      entries.push(context.finish(raw));
    }
  };
  while (repaired?.documents.length)
    take((await parseRepairedDocument(repaired.documents.shift() ?? '', repaired.namespaces)).items);
  take(head.items);

  const ttlMinutes = Number.parseInt(textOf(childrenOf(head, 'ttl')[0]), 10);
  return {
    title: titleOf(childrenOf(head, 'title')[0] ?? '', isAtom),
    entries,
    ttlSeconds: ttlMinutes > 0 ? Math.min(ttlMinutes, 1e6) * 60 : null,
    truncated: repaired?.truncated ?? false,
  };
}

/** Not async itself, so that it lets go of the text before it parses. */
function readWithRepair(prolog: string, xml: string, isAtom: boolean, context: FeedContext): Promise<Feed> | null {
  const repaired = repairFeed(expandDeclaredEntities(prolog, xml), isAtom, LOCAL_NAMES);
  // A web page can mention <feed> or carry a block of RDF.
  const isOtherDocument = /<html[\s>]/i.test(prolog) || !(repaired.hasChannel || repaired.truncated);
  if (repaired.entries === 0 && isOtherDocument) return null;
  return parseRepairedDocument(repaired.documents.pop() ?? '', repaired.namespaces).then((head) =>
    toFeed(head, repaired, isAtom, context),
  );
}

async function readOrdinary(
  prolog: string,
  xml: string,
  isAtom: boolean,
  context: FeedContext,
): Promise<Feed | null> {
  const whole = await parseOrdinary(xml);
  return whole?.items.length ? toFeed(whole, null, isAtom, context) : readWithRepair(prolog, xml, isAtom, context);
}

/** RSS or Atom of any version, or `null` if the text is neither. */
export function readXmlFeed(text: string, context: FeedContext): Promise<Feed | null> | null {
  const root = findRoot(text);
  if (!root) return null;
  const [prolog, xml] = [text.slice(0, root.at), text.slice(root.at)];
  // A page about feeds may have a sample in it.
  const lastOpened = prolog.match(/<\/?(?:script|textarea|pre)\b/gi)?.at(-1) ?? '';
  if (/<html[\s>]/i.test(prolog) && /^<(?:script|textarea|pre)/i.test(lastOpened)) return null;
  const read = mayBeOrdinary(xml) && !prolog.includes('<!ENTITY') ? readOrdinary : readWithRepair;
  return read(prolog, xml, root.isAtom, context);
}
