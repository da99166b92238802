// A briefing as lines in their order, with all its wording. The formats only add their markup.
import { HEALTH_HEADING } from '../health/report.js';
import type { Language } from '../util/language.js';
import { both } from '../util/language.js';
import type { Briefing, BriefingEntry } from './briefing.js';

export interface Line {
  kind: 'headline' | 'summary' | 'outlets' | 'related' | 'note';
  /** Our own words before the text: a number, or "Related: ". */
  label: string;
  text: string;
  /** What the text links to, or `''`. */
  url: string;
}

/** An entry, or a line of the health report. A message may end only between two blocks. */
export interface Block {
  section: string | null;
  /** The entry's. */
  number: number | null;
  lines: Line[];
}

const MOST_OUTLETS = 5;

/** With nothing left in it that ends a link in any markup, or that Feishu would refuse the whole post for. */
const plainUrl = (url: string): string =>
  (URL.parse(url)?.href ?? '').replace(
    /[()|\\`'*]|%(?![\da-f]{2})|(?<!\/\/)\[|(?<!\/\/\[[\da-f:]+)\]/gi,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );

const lineOf = (kind: Line['kind'], text: string, label = '', url = ''): Line => ({
  kind,
  label,
  text,
  url: plainUrl(url),
});

function outletsText({ outlets, updated }: BriefingEntry, language: Language): string {
  const more = outlets.length - MOST_OUTLETS;
  const names = outlets.slice(0, MOST_OUTLETS).join(both('、', ', ')[language]);
  const rest = more > 0 ? both(` 等 ${outlets.length} 家`, ` and ${more} more`)[language] : '';
  return [updated && both('有更新', 'Updated')[language], names + rest].filter(Boolean).join(' · ');
}

function entryLines(entry: BriefingEntry, language: Language): Line[] {
  const lines = [
    lineOf('headline', entry.title || both('（无标题）', '(No title)')[language], `${entry.number}. `, entry.url),
    lineOf('summary', entry.summary),
    lineOf('outlets', outletsText(entry, language), '— '),
    ...entry.related.map(({ title, url }) => lineOf('related', title, both('相关：', 'Related: ')[language], url)),
  ];
  return lines.filter(({ text }) => text !== '');
}

export const blocksOf = ({ sections, health, language }: Briefing): Block[] => [
  ...sections.flatMap(({ heading, entries }) =>
    entries.map((entry) => ({ section: heading, number: entry.number, lines: entryLines(entry, language) })),
  ),
  ...health.map((note) => ({ section: HEALTH_HEADING[language], number: null, lines: [lineOf('note', note)] })),
];

/** How a format writes each piece. Every function must keep its text from becoming markup. */
export interface Markup<Piece = string> {
  section(heading: string): Piece;
  line(line: Line): Piece;
}

/** The pieces in paragraphs: one for each entry, and one for each section's heading. */
export function paragraphsOf<Piece>(blocks: Block[], markup: Markup<Piece>): Piece[][] {
  return blocks.flatMap(({ section, lines }, i) => {
    const opensSection = section !== null && section !== blocks[i - 1]?.section;
    return [...(opensSection ? [[markup.section(section)]] : []), lines.map((line) => markup.line(line))];
  });
}

export const textOf = (blocks: Block[], markup: Markup, lineBreak = '\n'): string =>
  paragraphsOf(blocks, markup)
    .map((lines) => lines.join(lineBreak))
    .join('\n\n');
