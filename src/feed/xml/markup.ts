const NAME = String.raw`[A-Za-z_][\w:.-]{0,200}`;
const WELL_FORMED_TAG = new RegExp(
  String.raw`<(/?)(${NAME})((?:\s+${NAME}\s*=\s*(?:"[^"<]*"|'[^'<]*')){0,100})\s*(/?)>`,
  'y',
);
const SLOPPY_TAG = new RegExp(String.raw`<(/?)(${NAME})(\s[^<>]*)>`, 'y');
const ATTRIBUTE = new RegExp(String.raw`\s(${NAME})\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))`, 'g');
const INSTRUCTION = /<(?:\?|![A-Za-z])[^<>]*>/y;
const CDATA_START = '<![CDATA[';
const CDATA_END = ']]>';
/** Longer ones hold inline images, which nothing here reads and which the XML parser copies letter by letter. */
const MAX_ATTRIBUTES_LENGTH = 16_384;

export interface Tag {
  name: string;
  /** Lower case, without a prefix. */
  local: string;
  /** Well-formed, and with a leading space unless empty. */
  attributes: string;
  raw: string;
}

export interface MarkupHandler {
  text(text: string, isCdata: boolean): void;
  open(tag: Tag, selfClosing: boolean): void;
  close(tag: Tag): void;
}

export function attributesOf(attributes: string): [name: string, value: string][] {
  const found = [...attributes.slice(0, MAX_ATTRIBUTES_LENGTH).matchAll(ATTRIBUTE)];
  return found.map(([, name = '', double, single, bare]) => [name.toLowerCase(), double ?? single ?? bare ?? '']);
}

const rewrite = (attributes: string): string =>
  attributesOf(attributes)
    .map(([name, value]) => ` ${name}="${value.replaceAll('"', '&quot;')}"`)
    .join('');

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function reportTag(match: RegExpExecArray, wellFormed: boolean, handler: MarkupHandler): void {
  const [raw, slash, name = '', given = ''] = match;
  const clean = wellFormed && given.length <= MAX_ATTRIBUTES_LENGTH;
  const attributes = clean ? given : rewrite(given.replace(/\/$/, ''));
  const tag = { name, local: name.slice(name.indexOf(':') + 1).toLowerCase(), attributes, raw };
  if (slash) handler.close(tag);
  else handler.open(tag, raw.endsWith('/>'));
}

/**
 * Where a CDATA section's text ends: as a rule at `nextEnd`, the next `]]>` or -1. But a site that shortens a text can
 * cut the `]]>` off it. That section ends at its element's end tag, or it would swallow the entries after it.
 */
function endOfCdata(xml: string, start: number, nextEnd: number, element: string): number {
  const nextStart = xml.indexOf(CDATA_START, start);
  const runsIntoNext = nextStart >= 0 && nextStart < nextEnd;
  // A valid text that quotes a section has to split the quoted `]]>` over two sections of its own.
  if (nextEnd >= 0 && (!runsIntoNext || xml.startsWith(CDATA_START, nextEnd + CDATA_END.length))) return nextEnd;
  const length = xml.slice(start, nextStart < 0 ? undefined : nextStart).indexOf(`</${element}>`);
  return length < 0 ? nextEnd : start + length;
}

/** Walks the tags and text of XML, in linear time however damaged it is. A `<` that starts no tag is text. */
export function scanMarkup(xml: string, handler: MarkupHandler): void {
  const lastCommentEnd = xml.lastIndexOf('-->');
  let nextCdataEnd = xml.indexOf(CDATA_END);
  let lastOpened = '';
  let textStart = 0;
  const takeUpTo = (start: number, end: number): void => {
    if (start > textStart) handler.text(xml.slice(textStart, start), false);
    textStart = end;
  };

  for (let at = xml.indexOf('<'); at >= 0; at = xml.indexOf('<', Math.max(textStart, at + 1))) {
    const wellFormed = matchAt(WELL_FORMED_TAG, xml, at);
    const tag = wellFormed ?? matchAt(SLOPPY_TAG, xml, at);
    if (tag) {
      takeUpTo(at, at + tag[0].length);
      reportTag(tag, wellFormed !== null, handler);
      if (!tag[1]) lastOpened = tag[2] ?? '';
    } else if (xml.startsWith(CDATA_START, at)) {
      const start = at + CDATA_START.length;
      if (nextCdataEnd >= 0 && nextCdataEnd < start) nextCdataEnd = xml.indexOf(CDATA_END, start);
      const end = endOfCdata(xml, start, nextCdataEnd, lastOpened);
      if (end < 0) return;
      takeUpTo(at, end === nextCdataEnd ? end + CDATA_END.length : end);
      handler.text(xml.slice(start, end), true);
    } else if (at < lastCommentEnd && xml.startsWith('<!--', at)) {
      takeUpTo(at, xml.indexOf('-->', at) + 3);
    } else if (matchAt(INSTRUCTION, xml, at)) {
      takeUpTo(at, INSTRUCTION.lastIndex);
    }
  }
}
