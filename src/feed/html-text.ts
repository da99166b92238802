import { decodeHTMLStrict } from 'entities/decode';
import { QuoteType, Tokenizer, type TokenizerCallbacks } from 'htmlparser2';
import { realPicture } from './picture.js';

const names = (list: string): Set<string> => new Set(list.split(' '));
const BLOCKS = names(
  'address article aside blockquote body br caption center dd details div dl dt figcaption figure footer form ' +
    'h1 h2 h3 h4 h5 h6 header hr html li main nav ol p pre section summary table tbody td tfoot th thead tr ul',
);
const INLINE = names(
  'a abbr audio b big cite code col del em embed font i iframe img input ins kbd mark picture q s small source ' +
    'span strike strong sub sup tt u video wbr',
);
const HIDDEN = names('script style template head');
/** Some generators write an emoji as two references, one for each half. */
const SURROGATE_PAIR = /&#(5[56]\d{3}|xd[89ab][\da-f]{2});&#(5[67]\d{3}|xd[c-f][\da-f]{2});/gi;
const SLICE = 65_536;

/** In slices, because decoding builds one string node for each entity, and a feed can hold millions. */
export function decodeEntities(given: string): string {
  if (!given.includes('&')) return given;
  const text = given.replace(SURROGATE_PAIR, (_, high, low) =>
    String.fromCharCode(Number(`0${high}`), Number(`0${low}`)),
  );
  if (text.length <= SLICE) return decodeHTMLStrict(text);
  const slices: string[] = [];
  for (let start = 0; start < text.length; ) {
    const next = text.indexOf('&', start + SLICE);
    const end = next < 0 ? text.length : next;
    slices.push(decodeHTMLStrict(text.slice(start, end)).toWellFormed());
    start = end;
  }
  return slices.join('');
}

const ignore = (): void => {};

/** Collects the text of HTML, keeping as text whatever only looks like a tag: `List<String>`, `a<b and c>d`. */
class TextCollector implements TokenizerCallbacks {
  readonly parts: string[] = [];
  /** Everything before this offset is dealt with. */
  private done = 0;
  private tag = { name: '', start: 0, hasWords: false, hasValues: false };
  private hiddenBy = '';
  private openPres = 0;
  private closedNames: Set<string> | undefined;

  constructor(
    private readonly html: string,
    private readonly surelyHtml: boolean,
  ) {}

  private nameAt(start: number, end: number): string {
    return this.html.slice(start, end).toLowerCase();
  }

  private isClosed(name: string): boolean {
    this.closedNames ??= new Set(this.html.toLowerCase().match(/(?<=<\/)[\w:-]+/g));
    return this.closedNames.has(name);
  }

  private isMarkup(selfClosing: boolean): boolean {
    const { name, start, hasWords, hasValues } = this.tag;
    const known = BLOCKS.has(name) || INLINE.has(name);
    // With a one-letter name, bare words make it a comparison: `a<b and c>d`.
    if (this.surelyHtml && known && (!hasWords || name.length > 1)) return true;
    if (name === 'br' || this.isClosed(name)) return true;
    if (hasWords || !/^[\w-]+(?::[\w-]+)?$/.test(name)) return false;
    return this.surelyHtml
      ? hasValues || selfClosing
      : /^<img[^>]*\ssrc=/i.test(this.html.slice(start, start + 500));
  }

  private breakAt(name: string, end: number): void {
    if (BLOCKS.has(name.slice(name.indexOf(':') + 1))) this.parts.push('\n');
    this.done = end;
  }

  ontext(start: number, end: number): void {
    // A line break in HTML source is only a space, except in <pre>; in text without tags it is all the layout there is.
    const text = this.html.slice(start, end);
    if (!this.hiddenBy) this.parts.push(decodeEntities(this.openPres > 0 ? text : text.replaceAll('\n', ' ')));
    this.done = end;
  }

  onopentagname(start: number, end: number): void {
    this.tag = { name: this.nameAt(start, end), start: start - 1, hasWords: false, hasValues: false };
  }

  onattribend(quote: QuoteType): void {
    if (quote === QuoteType.NoValue) this.tag.hasWords = true;
    else this.tag.hasValues = true;
  }

  onopentagend(end: number, selfClosing = false): void {
    const { name, start } = this.tag;
    if (this.isMarkup(selfClosing)) this.breakAt(name, end + 1);
    else this.ontext(start, end + 1);
    if (!selfClosing && name === 'pre' && this.isClosed(name)) this.openPres++;
    if (!selfClosing && !this.hiddenBy && HIDDEN.has(name) && this.isClosed(name)) this.hiddenBy = name;
  }

  onselfclosingtag(end: number): void {
    this.onopentagend(end, true);
  }

  onclosetag(start: number, end: number): void {
    const name = this.nameAt(start, end);
    if (name === this.hiddenBy) this.hiddenBy = '';
    if (name === 'pre' && this.openPres > 0) this.openPres--;
    this.breakAt(name, end + 1);
  }

  oncdata(start: number, end: number, endOffset: number): void {
    this.parts.push(htmlToText(this.html.slice(start, end - endOffset).replaceAll('<![', '<!'), this.surelyHtml));
    this.done = end + 1;
  }

  oncomment(_start: number, end: number): void {
    this.done = end + 1;
  }

  /** A tag still open at the end is a summary cut in mid-tag if it has values, and otherwise text: `a<b`. */
  onend(): void {
    const rest = this.html.slice(this.done);
    if (/^<[a-z]/i.test(rest) && !/=\s*["']/.test(rest)) this.ontext(this.done, this.html.length);
  }

  ondeclaration = ignore;
  onprocessinginstruction = ignore;
  onattribname = ignore;
  onattribdata = ignore;
  onattribentity = ignore;
  ontextentity = ignore;
}

/**
 * Plain text, with a line break between blocks. Some fields are HTML in one feed and text in another, so unless
 * `surelyHtml` is set, a bare tag that is never closed stays: "The <blink> tag".
 */
export function htmlToText(source: string, surelyHtml: boolean): string {
  if (!source.includes('<')) return decodeEntities(source);
  // In `x<y</p>` the first "<" opens no tag, though HTML says that it does.
  const html = source.replace(/<(?=[a-z][^<>=]*<)/gi, '&lt;');
  const collector = new TextCollector(html, surelyHtml);
  const tokenizer = new Tokenizer({ decodeEntities: false, recognizeSelfClosing: true }, collector);
  tokenizer.write(html);
  tokenizer.end();
  return collector.parts.join('');
}

const FORMATTING = 'a|b|i|u|s|em|strong|span|font|sub|sup|small|big|mark|code|cite|del|ins|abbr|p|div|h[1-6]';
const ELEMENT = new RegExp(String.raw`<(${FORMATTING})(?:\s[^<>]{0,500})?>([^<]{0,1000})<\/\1>`, 'gi');
/** What stands between two tags that are talked about: "the <b> and </b> tags". */
const CONNECTIVE = /^\s*(?:and|or|vs\.?|to|[和与及或到,，、/&…]|\.{3})?\s*$/i;
/** A break that is talked about has spaces around it or, in Chinese, is bare. */
const BREAK = /(?<=[^\s"'`(“‘])(?:<br\s?\/>(?![,.])|<br>(?=[^ ,.\u4e00-\u9fff]))/gi;
const IMAGE = /<img\s(?=[^<>]{0,500}src=["']?[^\s"'<>]{0,500}[./]\w)[^<>]{0,1000}>/gi;
const MAX_NESTED_FORMATTING = 4;

function withoutFormatting(source: string): string {
  const unwrap = (element: string, _: string, inner: string): string =>
    CONNECTIVE.test(inner) && !/^<\w+\s+(?:class|style)=/.test(element) ? element : inner;
  let text = source;
  for (let depth = 0; depth < MAX_NESTED_FORMATTING && text.includes('<'); depth++) {
    text = text.replace(BREAK, ' ').replace(IMAGE, ' ').replace(ELEMENT, unwrap);
  }
  return text;
}

/** A title whose format does not say whether it is text or HTML. Only what is plainly formatting is taken out. */
export const titleText = (title: string): string =>
  decodeEntities(withoutFormatting(title).replace(/^\s*<!\[CDATA\[(.*)\]\]>\s*$/s, '$1'));

/** For a field that is text by its format, and into which many feeds put HTML all the same. */
export function textUnlessMarkup(text: string): string {
  const isMarkup =
    /^\s*<\w|<\/(?:p|li|div|td|pre|blockquote)>|<p>/i.test(text) || withoutFormatting(text) !== text;
  return isMarkup ? htmlToText(text, /<\/|<p>/.test(text)) : decodeEntities(text);
}

/** The address of the first picture in some HTML, unless that is a pixel which counts readers. */
export function firstImage(html: string): string {
  const tag = /<img\s[^<>]{0,2000}>/i.exec(html)?.[0] ?? '';
  const pairs = [...tag.matchAll(/\s([\w-]+)=(?:"([^"]*)"|'([^']*)')/g)];
  const attributes = Object.fromEntries(
    pairs.map(([, name = '', a, b]) => [name.toLowerCase(), decodeEntities(a ?? b ?? '')]),
  );
  const picture = realPicture([attributes]);
  const isPixel = /\s(?:width|height)=["']?[01]["'\s>]/.test(tag) && picture === attributes.src?.trim();
  return isPixel ? '' : picture;
}
