// rss-parser throws on a cut file, loses the order of mixed content, and builds a tree of whatever it is given.
// This turns a feed as found into small, balanced documents that it reads right, and enforces the limits first.
import { MAX_DEPTH, MAX_ENTRIES, MAX_NODES, overLimit } from '../../util/limits.js';
import { decodeEntities } from '../html-text.js';
import { attributesOf, type MarkupHandler, scanMarkup, type Tag } from './markup.js';

/** Put before each element's name. rss-parser's own reading of dates, links and guids throws or picks wrongly. */
export const RAW = 'x';

export const TEXT_FIELDS = new Set(['title', 'description', 'summary', 'content', 'encoded', 'body']);
/** HTML lets these go unclosed, so they must not count as nesting. */
const UNCLOSED_HTML = new Set([
  'br',
  'hr',
  'img',
  'p',
  'li',
  'dt',
  'dd',
  'td',
  'th',
  'tr',
  'input',
  'source',
  'wbr',
]);
const MAX_ENTRY_ELEMENTS = 10_000;
const MAX_MARKS = 500_000;
const DOCUMENT_CHARS = 256 * 1024;

export interface RepairedFeed {
  /** Complete feeds, each with some of the entries. The last also has the feed's own elements. */
  documents: (Buffer | string)[];
  /** The `xml:base` values around the entries, outermost first. */
  bases: string[];
  /** Each declared prefix with its namespace. */
  namespaces: Map<string, string>;
  /** How many were begun, whole or not. */
  entries: number;
  truncated: boolean;
  /** An RSS root with no channel in it is some other document. */
  hasChannel: boolean;
}

interface OpenElement {
  name: string;
  role: 'frame' | 'entry' | 'field' | 'element' | 'inline' | 'unread';
}

const cdata = (text: string): string =>
  /[<&]/.test(text) ? `<![CDATA[${text.replaceAll(']]>', ']]]]><![CDATA[>')}]]>` : text;

/** Length alone is no reason to refuse a text: an inline image is long and costs nothing. */
function hasTooManyMarks(text: string): boolean {
  let count = 0;
  for (const _ of text.matchAll(/[<&]/g)) if (++count > MAX_MARKS) return true;
  return false;
}

class Repairer implements MarkupHandler {
  readonly feed: RepairedFeed = {
    documents: [],
    bases: [],
    namespaces: new Map(),
    entries: 0,
    truncated: true,
    hasChannel: false,
  };
  private readonly stack: OpenElement[] = [];
  private readonly entryName: string;
  private header = '';
  private batch: string[] = [];
  private batchChars = 0;
  private entry: { xml: string; elements: number } | null = null;
  /** The text field being read. Markup inside it is kept as text, in order, for `htmlToText`. */
  private field: { parts: string[]; isXhtml: boolean } | null = null;
  private readonly counts = { elements: 0, headerElements: 0 };

  constructor(
    private readonly isAtom: boolean,
    private readonly wanted: Set<string>,
  ) {
    this.entryName = isAtom ? 'entry' : 'item';
  }

  private write(xml: string): void {
    if (this.entry) this.entry.xml += xml;
    else this.header += xml;
  }

  text(text: string, isCdata: boolean): void {
    const role = this.stack.at(-1)?.role;
    if (!this.field && (role !== 'element' || !text.trim())) return;
    if (text.length > MAX_MARKS && hasTooManyMarks(text))
      throw overLimit(MAX_MARKS, 'tags and entities in one text');
    const decoded = isCdata || this.field?.isXhtml ? text : decodeEntities(text);
    if (this.field) this.field.parts.push(decoded);
    else this.write(cdata(decoded));
  }

  open(tag: Tag, selfClosing: boolean): void {
    // Whatever follows the root, such as a script that a host appends, is no part of the feed.
    if (this.stack.length === 0 && this.counts.elements > 0) return;
    if (++this.counts.elements > MAX_NODES) throw overLimit(MAX_NODES, 'elements');
    if (this.field) {
      this.field.parts.push(tag.raw);
      if (!selfClosing && !UNCLOSED_HTML.has(tag.local)) this.push(tag, 'inline');
      return;
    }
    if (tag.attributes.includes('xmlns:')) this.noteNamespaces(tag);
    if (tag.local === this.entryName && this.startsEntry(tag)) this.openEntry(tag);
    else if (!this.entry && (this.stack.length === 0 || tag.local === 'channel')) this.openFrame(tag);
    else this.openElement(tag);
    // These have no content, and are often left unclosed as in HTML.
    const isAtomLink =
      tag.local === 'link' && (this.isAtom || tag.name.includes(':')) && tag.attributes.includes('href');
    const isVoid = isAtomLink || ['br', 'enclosure', 'thumbnail'].includes(tag.local);
    if (selfClosing || isVoid) this.pop();
  }

  close(tag: Tag): void {
    const name = tag.name.toLowerCase();
    const depth = this.stack.findLastIndex((element) => element.name === name);
    if (depth < 0 || this.stack[depth]?.role === 'inline') this.field?.parts.push(tag.raw);
    if (depth < 0) return;
    while (this.stack.length > depth) this.pop();
  }

  finish(): RepairedFeed {
    // An entry that never closed is only part of one, and is left out.
    if (this.entry) this.feed.truncated = true;
    this.flush(this.header);
    // Copies, because a slice of the feed's text would keep all of it in memory.
    return { ...this.feed, ...structuredClone({ bases: this.feed.bases, namespaces: this.feed.namespaces }) };
  }

  private push(tag: Tag, role: OpenElement['role']): void {
    if (this.stack.push({ name: tag.name.toLowerCase(), role }) > MAX_DEPTH)
      throw overLimit(MAX_DEPTH, 'levels of nesting');
  }

  private pop(): void {
    const { name = '', role } = this.stack.pop() ?? {};
    if (role === 'field' && this.field) {
      this.write(cdata(this.field.parts.join('')));
      this.field = null;
    }
    if (role === 'field' || role === 'element') this.write(`</${RAW}${name}>`);
    else if (role === 'entry') this.closeEntry();
    // RSS 1.0 has its items after the channel, so there only the end of the root is the end.
    else if (role === 'frame' && (this.stack.length === 0 || this.feed.entries > 0)) this.feed.truncated = false;
  }

  private noteNamespaces(tag: Tag): void {
    for (const [name, uri] of attributesOf(tag.attributes)) {
      if (name.startsWith('xmlns:')) this.feed.namespaces.set(name.slice(6), uri);
    }
  }

  /** One directly inside another means that the first lacks its end tag. Deeper ones belong to an extension. */
  private startsEntry(tag: Tag): boolean {
    const parent = this.stack.at(-1);
    if (!this.entry) return this.isAtom || !tag.name.includes(':') || /^rss/i.test(tag.name);
    return parent?.role === 'entry' && parent.name === tag.name.toLowerCase();
  }

  private openEntry(tag: Tag): void {
    if (this.entry) this.pop();
    if (++this.feed.entries > MAX_ENTRIES) throw overLimit(MAX_ENTRIES, 'entries');
    // Without any attribute an empty entry is parsed to '', and rss-parser then trips over `''.link`.
    this.entry = { xml: `<${this.entryName}${tag.attributes || ' a=""'}>`, elements: 0 };
    this.push(tag, 'entry');
  }

  private closeEntry(): void {
    const xml = `${this.entry?.xml}</${this.entryName}>`;
    this.entry = null;
    this.batch.push(xml);
    this.batchChars += xml.length;
    if (this.batchChars > DOCUMENT_CHARS) this.flush('');
  }

  private openFrame(tag: Tag): void {
    const base = attributesOf(tag.attributes).find(([name]) => name === 'xml:base');
    if (base && this.stack.length < 2) this.feed.bases[this.stack.length] = decodeEntities(base[1]);
    this.feed.hasChannel ||= this.isAtom || tag.local === 'channel';
    this.push(tag, 'frame');
  }

  private openElement(tag: Tag): void {
    const parent = this.stack.at(-1)?.role;
    if (parent === 'unread' || !this.wanted.has(tag.local)) {
      this.push(tag, 'unread');
      return;
    }
    const count = this.entry ? ++this.entry.elements : ++this.counts.headerElements;
    if (count > MAX_ENTRY_ELEMENTS) throw overLimit(MAX_ENTRY_ELEMENTS, 'links, titles and texts in one entry');
    const isField = TEXT_FIELDS.has(tag.local) && parent !== 'element' && !/\surl\s*=/.test(tag.attributes);
    this.write(`<${RAW}${tag.name}${tag.attributes}>`);
    this.push(tag, isField ? 'field' : 'element');
    if (isField)
      this.field = {
        parts: [],
        isXhtml: tag.local === 'body' || /type\s*=\s*["'][^"']*xhtml/.test(tag.attributes),
      };
  }

  private flush(header: string): void {
    // Every version of RSS goes in the frame of 2.0, which also takes in items that lie outside the channel.
    const [start, end] = this.isAtom
      ? ['<feed version="1.0">', '</feed>']
      : ['<rss version="2.0"><channel>', '</channel></rss>'];
    const xml = [start, ...this.batch, header, end].join('');
    // The parts of a large feed wait as UTF-8, since one Chinese character doubles the size of a JavaScript string.
    this.feed.documents.push(this.batchChars > DOCUMENT_CHARS ? Buffer.from(xml) : xml);
    this.batch = [];
    this.batchChars = 0;
  }
}

/** `xml` starts at the root element. Only elements whose local name is `wanted` are passed on. */
export function repairFeed(xml: string, isAtom: boolean, wanted: Set<string>): RepairedFeed {
  const repairer = new Repairer(isAtom, wanted);
  scanMarkup(xml, repairer);
  return repairer.finish();
}
