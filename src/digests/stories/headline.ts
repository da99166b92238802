import { outcomesOf } from './opposites.js';
import type { TermIndex } from './term-index.js';
import type { Word } from './words.js';
import { termsOf } from './words.js';

/** What one headline says, as far as these rules need it. */
export interface Headline {
  title: string;
  /** Its number in the index. */
  text: number;
  words: Word[];
  terms: Set<string>;
  outcomes: number[];
  /** Its numbers, by the word that they stand next to: "flight 11", "11th flight". */
  numbers: Map<string, Set<string>>;
}

const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth'.split(' ');

const HAN_NUMBER = /第([一二三四五六七八九十百]+)|([一二三四])(?=季度|审)|([一二三四五六七八九十百]+)(?=号)/g;

const CARDINALS = 'one two three four five six seven eight nine ten'.split(' ');

const SERIES_NUMBER = /(?<=\b(?:season|part|round|day|phase|game|episode|chapter|stage) )[a-z]+/gi;

/** Numbers in words become digits. Which digits does not matter, so long as different numbers differ. */
function withDigits(title: string): string {
  const digits = (han: string): string =>
    [...han].map((character) => '一二三四五六七八九十百'.indexOf(character) + 1).join('');
  return title
    .replace(/\b(?:first|second|third|[a-z]{3,7}th)\b/gi, (word) =>
      String(ORDINALS.indexOf(word.toLowerCase()) + 1 || word),
    )
    .replace(SERIES_NUMBER, (word) => String(CARDINALS.indexOf(word.toLowerCase()) + 1 || word))
    .replace(/(?<=\d)(?:st|nd|rd|th)\b/g, '')
    .replace(HAN_NUMBER, (han, ordinal) => (ordinal ? `第${digits(ordinal)}` : digits(han)));
}

function numbersOf(words: Word[]): Headline['numbers'] {
  const numbers: Headline['numbers'] = new Map();
  const note = (beside: string, number: string): void =>
    void numbers.set(beside, (numbers.get(beside) ?? new Set<string>()).add(number));
  for (const [i, { text, kind }] of words.entries()) {
    if (kind !== 'number') continue;
    const [before, after] = [words[i - 1], words[i + 1]];
    if (before && before.kind !== 'function')
      note(`${before.kind === 'han' ? before.text.at(-1) : before.text} #`, text);
    if (after && after.kind !== 'function') note(`# ${after.kind === 'han' ? after.text[0] : after.text}`, text);
  }
  return numbers;
}

export function readHeadline(index: TermIndex, title: string, text: number): Headline {
  const words = index.reader.read(title);
  const terms = words.flatMap(termsOf);
  const outcomes = outcomesOf([...terms, ...words.map((word) => word.text)]);
  return {
    title,
    text,
    words,
    terms: new Set(terms),
    outcomes,
    numbers: numbersOf(index.reader.read(withDigits(title))),
  };
}
