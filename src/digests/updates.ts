// Tells a change in the news from a change in a counter, a typo or the punctuation.

import { wordCount } from './stories/article.js';
import { isNegated } from './stories/opposites.js';
import { termsOf, WordReader } from './stories/words.js';

interface Wording {
  title: string;
  description: string;
}

const COUNTED =
  'points?|comments?|views?|likes?|votes?|upvotes?|replies|stars?|forks?|shares|score|reads|downloads|热度|评论|阅读|点赞|回复|浏览|播放|转发|回答|关注';
const NUMBER = String.raw`\d[\d.,]*\s*[km万亿]?`;
const COUNTER = new RegExp(
  String.raw`(?:${COUNTED})[数量]?\s*[:：(（]\s*${NUMBER}|(?<![\d.,])${NUMBER}\s*[条个次人]?\s*(?:${COUNTED}|(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day)s? ago|(?:分钟|小时|天)前)|(?:热度|阅读|点赞|评论)\s*${NUMBER}`,
  'gi',
);
/** In a description, this share of new words is a rewrite, and this many a new sentence. */
const REWRITTEN_SHARE = 0.25;
const NEW_SENTENCE = 6;
const MIN_SENTENCE = 3;
/** A text that is cut at its limit ends elsewhere when a counter gains a digit. */
const COMPARED_CHARACTERS = 1900;

/** One letter wrong, missing or swapped. Short words that differ so little are different words. */
function isTypo(a: string, b: string): boolean {
  if (Math.min(a.length, b.length) < 4 || /\d/.test(a + b)) return false;
  const shortened = (word: string): string[] => [
    word,
    ...[...word].map((_, i) => word.slice(0, i) + word.slice(i + 1)),
  ];
  return shortened(a).some((word) => shortened(b).includes(word));
}

function wordsOf(text: string): Set<string> {
  const words = new WordReader().read(text);
  return new Set(words.flatMap((word) => (word.kind === 'han' ? [...word.text] : termsOf(word))));
}

/** In a headline "300 points" is news, unless it stands apart from the sentence. */
const wordsOfTitle = (title: string): Set<string> =>
  wordsOf(title.replace(/[([（【|·—].*|\S{1,12}[:：].*|\s-\s.*/g, (aside) => aside.replace(COUNTER, ' ')));

/** A figure is news in a sentence. Beside a word or two it is a counter or a time: "★ 1,200", "Last updated 10:05". */
function wordsOfText(text: string): Set<string> {
  const phrases = text.replace(COUNTER, ' ').split(/\.\s|[|·•。\n]/);
  const withoutFigures = (phrase: string): string => phrase.replace(/\d/g, '');
  return wordsOf(
    phrases.map((it) => (wordCount(withoutFigures(it)) < MIN_SENTENCE ? withoutFigures(it) : it)).join(' '),
  );
}

function newWords(before: Set<string>, after: Set<string>): string[] {
  const gone = [...before].filter((word) => !after.has(word));
  return [...after].filter((word) => !before.has(word) && !gone.some((old) => isTypo(old, word)));
}

export function newsChanged(before: Wording, after: Wording): boolean {
  if (isNegated(before.title) !== isNegated(after.title)) return true;
  if (newWords(wordsOfTitle(before.title), wordsOfTitle(after.title)).length > 0) return true;
  const words = wordsOfText(after.description.slice(0, COMPARED_CHARACTERS));
  const added = newWords(wordsOfText(before.description), words);
  const isFigure = (word: string): boolean => /^\d/.test(word);
  return added.some(isFigure) || added.length >= NEW_SENTENCE || added.length > words.size * REWRITTEN_SHARE;
}
