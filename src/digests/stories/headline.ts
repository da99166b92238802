import type { Figures } from './figures.js';
import { figuresOf, withDigits } from './figures.js';
import { outcomesOf } from './opposites.js';
import type { TermIndex } from './term-index.js';
import type { Word } from './words.js';
import { isChinese, termsOf } from './words.js';

/** What one headline says, as far as these rules need it. */
export interface Headline {
  title: string;
  /** Its number in the index. */
  text: number;
  isChinese: boolean;
  words: Word[];
  terms: Set<string>;
  /** Each word with the one before it, as `vote_against`. */
  phrases: string[];
  outcomes: number[];
  figures: Figures;
  /** Its numbers, by the word that they stand next to: "flight 11", "11th flight". */
  numbers: Map<string, Set<string>>;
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
  const inDigits = withDigits(title);
  const words = index.reader.read(inDigits.replace(/(?<=\d)(?:st|nd|rd|th)\b/g, ''));
  const terms = words.flatMap(termsOf);
  const phrases = words.map((word, i) => `${words[i - 1]?.text}_${word.text}`);
  return {
    title,
    text,
    isChinese: isChinese(title),
    words,
    terms: new Set(terms),
    phrases,
    outcomes: outcomesOf([...terms, ...phrases, ...words.map((word) => word.text)]),
    figures: figuresOf(inDigits),
    numbers: numbersOf(words),
  };
}
