// biome-ignore lint/suspicious/noControlCharactersInRegex: removing them is the point
const CONTROLS = /\x1b\[[\d;]{0,30}m|[\0-\x08\x0e-\x1f\x7f-\x9f\ufeff\ufffe\uffff]/g;
const DIRECTION_OVERRIDES = /[\u202a-\u202e\u2066-\u2069]/g;

/** A regular-expression range of Han characters. Fixed, because the search index outlives Unicode versions. */
export const HAN = '\\u3400-\\u4dbf\\u4e00-\\u9fff\\uf900-\\ufaff\\u{20000}-\\u{323af}';

/** Trims, and turns each run of whitespace into one space. Most text needs none of that, and checking is quicker. */
export const collapse = (text: string): string =>
  (/[^\S ]/.test(text) || text.includes('  ') ? text.replace(/\s{2,}|[^\S ]/g, ' ') : text).trim();

export const normalize = (text: string): string => collapse(text).toLowerCase();

/**
 * Drops what no reader should be handed: terminal escapes, NUL, half a surrogate pair. JavaScript and Python
 * then also agree on what is whitespace, so both get the same hashes.
 */
export const stripControls = (text: string): string => text.replace(CONTROLS, '').toWellFormed();

export const oneLine = (text: string): string => collapse(stripControls(text));

export const withoutDirectionMarks = (text: string): string => text.replace(DIRECTION_OVERRIDES, '');

/** One line that cannot move the cursor or reorder its neighbours. */
export const printable = (text: string): string => withoutDirectionMarks(oneLine(text));

/** One line that cannot become a link, an image, HTML or a heading. */
export function escapeMarkdown(text: string): string {
  return printable(text)
    .replace(/[\\`*[\]~]|(?<![\p{L}\d])_|_(?![\p{L}\d])|^[#+-]|(?<=^\d+)[.)](?!\S)/gu, '\\$&')
    .replace(/&(?=#?\w+;)/g, '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}

/** The first `length` characters, counted in code points. */
export function cut(text: string, length: number): string {
  if (text.length <= length) return text;
  let end = 0;
  for (let count = 0; count < length && end < text.length; count++) {
    end += (text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1;
  }
  return text.slice(0, end).trimEnd();
}

export function shorten(text: string, length: number): string {
  const start = cut(text, length);
  return start === text ? text : `${start}…`;
}

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

/** As one word of a POSIX shell. */
export const shellWord = (text: string): string =>
  /^[\p{L}\p{N}_./:@%+=,-]+$/u.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

/** Nobody reads further than this into a list of faults. */
export const MOST_LISTED = 20;

/** The first lines, and then a count of the rest. */
export const firstLines = (lines: string[]): string[] =>
  lines.length <= MOST_LISTED + 1
    ? lines
    : [...lines.slice(0, MOST_LISTED), `… and ${lines.length - MOST_LISTED} more.`];
