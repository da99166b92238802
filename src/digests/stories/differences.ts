// Differences that keep two headlines apart however alike they are. A wrong merge hides news.

import { stemmer } from 'stemmer';
import type { Headline } from './headline.js';
import { areSynonyms, isNegated, isVerdict, synonymsOf } from './opposites.js';
import type { TermIndex } from './term-index.js';

// Between headlines that share less, a word that only one has is just another way to tell it.
const MOSTLY_THE_SAME = 0.6;
const HALF_THE_SAME = 0.5;

/** The share of the shorter headline's terms that the other has too. */
function overlap(a: Headline, b: Headline): number {
  const shared = [...a.terms].filter((term) => b.terms.has(term)).length;
  return shared / Math.min(a.terms.size, b.terms.size);
}

function haveOppositeOutcomes(a: Headline, b: Headline): boolean {
  if (a.outcomes.some((side, i) => side * (b.outcomes[i] ?? 0) < 0)) return true;
  // "No" and "not" turn up for many reasons, so they count only between headlines that are otherwise the same.
  return isNegated(a.title) !== isNegated(b.title) && overlap(a, b) >= 0.85;
}

/** Outlets count the victims of one event differently. */
const TOLL = /^(?:(?:kill|least|injur) #|# (?:dead|kill|peopl|injur|人|死))$/;

function haveOtherNumbers(a: Headline, b: Headline): boolean {
  return [...a.numbers].some(([beside, own]) => {
    const others = b.numbers.get(beside);
    return others !== undefined && !TOLL.test(beside) && ![...own].some((number) => others.has(number));
  });
}

const isShortFor = (a: string, b: string): boolean =>
  a === b || (a.length >= 3 && !/\d/.test(a) && b.startsWith(a));

/** The places of the names in `headline` that the other item does not mention, even in its summary. */
function ownNames(index: TermIndex, headline: Headline, other: Headline): number[] {
  const isMentioned = (name: string): boolean =>
    index.has(other.text, name) ||
    [...other.terms].some((term) => isShortFor(name, term) || isShortFor(term, name));
  // In a sentence, a capital marks a name. At its start, or where all words have one, it does not.
  const isSentence = headline.words.some((word) => word.kind === 'lower');
  return headline.words.flatMap(({ text, kind }, i) => {
    const isName = kind === 'capital' && ((isSentence && i > 0) || !index.isCommonWord(text));
    // "Reserve" is part of a name that the other has, if that says "Fed" for "Federal Reserve".
    const before = headline.words[i - 1];
    const isPartOfKnown = before?.kind === 'capital' && !other.terms.has(before.text) && isMentioned(before.text);
    return isName && !isPartOfKnown && !isMentioned(text) ? i : [];
  });
}

/** The words on either side of the run of names at `place`. */
function slotOf({ words }: Headline, names: number[], place: number): [string, string] {
  let [before, after] = [place - 1, place + 1];
  while (names.includes(before)) before--;
  while (names.includes(after)) after++;
  return [words[before]?.text ?? '^', words[after]?.text ?? '$'];
}

/** Each has a name that the other lacks, in the same place of the sentence or with the rest much alike. */
function haveOtherNames(index: TermIndex, a: Headline, b: Headline): boolean {
  const [namesA, namesB] = [ownNames(index, a, b), ownNames(index, b, a)];
  if (namesA.length > 0 && namesB.length > 0 && overlap(a, b) >= MOSTLY_THE_SAME) return true;
  const slotsB = namesB.map((place) => slotOf(b, namesB, place));
  return namesA.some((place) => {
    const [before, after] = slotOf(a, namesA, place);
    return slotsB.some((slot) => slot[0] === before && (slot[1] === after || before === '^'));
  });
}

/** Chinese has no capitals, but a headline starts with its actor. */
function haveOtherSubjects(index: TermIndex, a: Headline, b: Headline): boolean {
  const isOwn = ({ words: [first] }: Headline, other: Headline): boolean =>
    first?.kind === 'han' && ![...first.text.slice(0, 2)].some((character) => index.has(other.text, character));
  return isOwn(a, b) && isOwn(b, a) && overlap(a, b) >= HALF_THE_SAME;
}

/** One says how an affair came out, and the other, even in its summary, knows of no such outcome. */
function hasOwnVerdict(index: TermIndex, a: Headline, b: Headline): boolean {
  const isKnown = (verdict: string): boolean =>
    [verdict, ...synonymsOf(verdict)].some((word) => index.has(b.text, word));
  const verdicts = [...a.terms].filter(isVerdict);
  return verdicts.length > 0 && !verdicts.some(isKnown) && overlap(a, b) >= HALF_THE_SAME;
}

/** What is left of two sequences without their common start and end, and how long those are together. */
function differingRuns(one: string[], other: string[]): { runs: [string[], string[]]; same: number } {
  let start = 0;
  while (start < one.length && one[start] === other[start]) start++;
  let end = 0;
  while (end < Math.min(one.length, other.length) - start && one.at(-1 - end) === other.at(-1 - end)) end++;
  return { runs: [one.slice(start, one.length - end), other.slice(start, other.length - end)], same: start + end };
}

const LEAST_TEMPLATE_CHARACTERS = 4;
const LEAST_WORD_CHARACTERS = 2;
/** Two Chinese words with more of their characters in common are forms of one. */
const MOST_SHARED = 1 / 3;

/** Outlets never word a headline that much alike. Two that differ in one place alone come from one template. */
function differInOnePlace(a: Headline, b: Headline): boolean {
  const isHan = a.words.some((word) => word.kind === 'han');
  const unitsOf = ({ words }: Headline): string[] =>
    words.flatMap(({ text, kind }) => (kind === 'han' ? [...text] : text));
  const {
    runs: [one, other],
    same,
  } = differingRuns(unitsOf(a), unitsOf(b));
  const [shorter, longer] = [Math.min(one.length, other.length), Math.max(one.length, other.length)];
  if (isHan) {
    const common = one.filter((unit) => other.includes(unit)).length;
    const hasTemplate = same >= LEAST_TEMPLATE_CHARACTERS && longer <= same;
    const isAnotherWord = shorter >= LEAST_WORD_CHARACTERS && common < shorter * MOST_SHARED;
    return hasTemplate && isAnotherWord && !areSynonyms(one.join(''), other.join(''));
  }
  const [own, others] = [one.filter((it) => a.terms.has(it)), other.filter((it) => b.terms.has(it))];
  const isRewording = own.some((word) =>
    others.some((it) => isShortFor(word, it) || isShortFor(it, word) || areSynonyms(word, it)),
  );
  return same >= 2 && longer <= 2 && own.length > 0 && others.length > 0 && !isRewording;
}

export const tellOtherNews = (index: TermIndex, a: Headline, b: Headline): boolean =>
  haveOppositeOutcomes(a, b) ||
  haveOtherNumbers(a, b) ||
  haveOtherNames(index, a, b) ||
  haveOtherSubjects(index, a, b) ||
  hasOwnVerdict(index, a, b) ||
  hasOwnVerdict(index, b, a) ||
  differInOnePlace(a, b);

const TIMES = [
  'Monday Tuesday Wednesday Thursday Friday Saturday Sunday',
  'January February March April June July August September October November December',
].map((names) =>
  names
    .toLowerCase()
    .split(' ')
    .map((name) => stemmer(name)),
);
const YET_TO_HAPPEN =
  /\b(?:will|would|could|plans?|(?:set|poised|expected|about|ready) to|weighs|considers|ahead of)\b|[将拟]/i;

/** How many signs there are that two items are different steps of one affair. Other days or months count twice. */
export function signsOfAnotherStep(index: TermIndex, a: Headline, b: Headline): number {
  const nameOtherTimes = (names: string[]): boolean => {
    const [inA = [], inB = []] = [a, b].map(({ text }) => names.filter((name) => index.has(text, name)));
    return inA.length > 0 && inB.length > 0 && !inA.some((name) => inB.includes(name));
  };
  return (
    2 * TIMES.filter(nameOtherTimes).length + Number(YET_TO_HAPPEN.test(a.title) !== YET_TO_HAPPEN.test(b.title))
  );
}
