// How alike two items are: by their words and, where both have a vector, by their meaning.
import type { Telling } from './article.js';
import { MIN_HEADLINE_WORDS, STORY_WINDOW, share, wordCount } from './article.js';
import type { Pair } from './differences.js';
import { overlap, signsOfAnotherStep, tellOtherNews } from './differences.js';
import type { Headline } from './headline.js';
import { readHeadline } from './headline.js';
import type { Embedded } from './meanings.js';
import { embedded, Meanings } from './meanings.js';
import { nearVectors } from './near-vectors.js';
import { TermIndex } from './term-index.js';
import { isChinese } from './words.js';

const THRESHOLD = 0.31;
/** An item with many near neighbours belongs to a long affair or a template, where words in common say less. */
const PER_NEIGHBOUR = 0.01;
const NEAR = 0.2;
const MOST_ADDED = 0.1;
/** For each sign that two items are different steps of one affair. A model overlooks those, so they count more with one. */
const PER_SIGN = 0.1;
const PER_SIGN_WITH_MODEL = 0.17;
/** In one language the words know best. The model adds this share of how far the closeness is from an even chance. */
const MODEL_SHARE = 0.2;
const EVEN_CLOSENESS = 0.45;
/** For the closeness and the words together. Across languages, those are only names and numbers. */
const THRESHOLD_ACROSS = 0.49;
const CLOSENESS_OF_A_TRANSLATION = 0.75;
/** Of a larger story, this many items are compared. */
export const SAMPLE = 8;

export interface AlikePair {
  a: Telling;
  b: Telling;
  /** How far they are above the least that one story needs. */
  margin: number;
}

/** The vectors of one model. */
export interface Vectors {
  /** By `content_hash`. */
  byHash: Map<string, Int8Array>;
  /** Of unrelated headlines, which give a small topic something to differ from. */
  references: Embedded[];
}

/** Short headlines cannot be told from a template, so one needs to be distinctive and the other nearly so. */
function isWorthTrying({ a, b }: AlikePair): boolean {
  if (Math.abs(a.time - b.time) > STORY_WINDOW || a.outlet === b.outlet) return false;
  const lengths = [wordCount(a.title), wordCount(b.title)];
  return Math.max(...lengths) >= MIN_HEADLINE_WORDS && Math.min(...lengths) >= MIN_HEADLINE_WORDS - 1;
}

const mean = (numbers: number[]): number => numbers.reduce((sum, it) => sum + it, 0) / numbers.length;

const samplePairs = (one: Telling[], other: Telling[]): [Telling, Telling][] =>
  one.slice(0, SAMPLE).flatMap((a) => other.slice(0, SAMPLE).map((b): [Telling, Telling] => [a, b]));

export class Likeness {
  private readonly index = new TermIndex();
  private readonly tellings: Telling[] = [];
  private readonly headlines = new Map<Telling, Headline>();
  private nearCounts = new Int32Array(0);
  /** By the number of the text. */
  private embedded: (Embedded | undefined)[] = [];
  private references: Embedded[] = [];
  private meanings: Meanings | null = null;

  /** The summary is not kept. */
  add(telling: Telling, summary: string): void {
    telling.text = this.index.add(telling.title, summary);
    this.tellings.push(telling);
  }

  /** After the last `add`. */
  useVectors({ byHash, references }: Vectors): void {
    this.references = references;
    this.embedded = this.tellings.map(({ item, title }) => {
      const vector = byHash.get(item.content_hash);
      return vector && embedded(vector, isChinese(title));
    });
  }

  /** The pairs among `tellings` that may be one story, likeliest first. What is common is judged by these from now on. */
  pairsAmong(tellings: Telling[]): AlikePair[] {
    const inOrder = tellings.toSorted((a, b) => a.time - b.time);
    const pairs = [...this.pairsByWords(inOrder), ...this.pairsByMeaning(inOrder)].map(([a, b]) => ({
      a,
      b,
      margin: this.margin(a, b),
    }));
    return pairs.filter((pair) => pair.margin >= 0 && isWorthTrying(pair)).sort((x, y) => y.margin - x.margin);
  }

  /** Whether two groups are alike on the whole, and tell no other news. */
  areOneStory(one: Telling[], other: Telling[]): boolean {
    if (share('outlet', one, other)) return false;
    const pairs = samplePairs(one, other);
    const margins = pairs.map(([a, b]) => this.margin(a, b) - this.doubt(a, b));
    // Outlets tell one story from many angles. With a model's second opinion, the best pair can count as much as all.
    const best = pairs.every(([a, b]) => this.haveVectors(a, b)) ? Math.max(...margins) : 0;
    return mean(margins) + best >= 0 && !tellOtherNews(pairs.map(([a, b]) => this.pair(a, b)));
  }

  /** Whether it took the model to join `telling` to these others of its story. */
  neededMeaning(telling: Telling, others: Telling[]): boolean {
    const pairs = samplePairs([telling], others);
    const byWords = pairs.map(
      ([a, b]) =>
        this.index.similarity(a.text, b.text) - THRESHOLD - this.crowding(a, b) - PER_SIGN * this.signs(a, b),
    );
    return pairs.some(([a, b]) => this.haveVectors(a, b)) && mean(byWords) < 0;
  }

  private margin(a: Telling, b: Telling): number {
    const words = this.index.similarity(a.text, b.text);
    if (!this.haveVectors(a, b)) return words - THRESHOLD;
    if (this.inTwoLanguages(a, b)) return this.closeness(a, b) + words - THRESHOLD_ACROSS;
    return words - THRESHOLD + MODEL_SHARE * (this.closeness(a, b) - EVEN_CLOSENESS);
  }

  /** What a pair in one language needs beyond the least. */
  private doubt(a: Telling, b: Telling): number {
    if (this.inTwoLanguages(a, b)) return 0;
    return this.crowding(a, b) + this.signs(a, b) * (this.haveVectors(a, b) ? PER_SIGN_WITH_MODEL : PER_SIGN);
  }

  private crowding(a: Telling, b: Telling): number {
    const near = mean([a, b].map(({ text }) => this.nearCounts[text] ?? 0));
    return Math.min(near * PER_NEIGHBOUR, MOST_ADDED);
  }

  private signs(a: Telling, b: Telling): number {
    return signsOfAnotherStep(this.index, this.headline(a), this.headline(b));
  }

  private haveVectors(a: Telling, b: Telling): boolean {
    return this.embedded[a.text] !== undefined && this.embedded[b.text] !== undefined;
  }

  private closeness(a: Telling, b: Telling): number {
    const [one, other] = [this.embedded[a.text], this.embedded[b.text]];
    return one && other && this.meanings ? this.meanings.closeness(one, other) : 0;
  }

  private inTwoLanguages(a: Telling, b: Telling): boolean {
    return this.haveVectors(a, b) && this.embedded[a.text]?.isChinese !== this.embedded[b.text]?.isChinese;
  }

  private pairsByWords(inOrder: Telling[]): [Telling, Telling][] {
    const texts = inOrder.map(({ text }) => text);
    this.index.weigh(texts);
    this.nearCounts = new Int32Array(this.tellings.length);
    const neighbours = this.index.neighbours(texts, NEAR);
    // A pair that is very alike is probably one story, and says nothing about how crowded the subject is.
    for (const { a, b } of neighbours.filter(({ similarity }) => similarity < THRESHOLD))
      for (const text of [a, b]) this.nearCounts[text] = (this.nearCounts[text] ?? 0) + 1;
    return neighbours.map(({ a, b }) => [this.tellings[a] as Telling, this.tellings[b] as Telling]);
  }

  private pairsByMeaning(inOrder: Telling[]): [Telling, Telling][] {
    const tellings = inOrder.filter(({ text }) => this.embedded[text]);
    if (tellings.length === 0) return [];
    const texts = tellings.map(({ text }) => this.embedded[text] as Embedded);
    this.meanings = new Meanings([...texts, ...this.references]);
    return Array.from(nearVectors(this.meanings, texts), ([a, b]) => [
      tellings[a] as Telling,
      tellings[b] as Telling,
    ]);
  }

  private pair(a: Telling, b: Telling): Pair {
    const [one, other] = [this.headline(a), this.headline(b)];
    const sameness = this.inTwoLanguages(a, b)
      ? this.closeness(a, b) / CLOSENESS_OF_A_TRANSLATION
      : overlap(one, other);
    return { a: one, b: other, index: this.index, sameness };
  }

  private headline(telling: Telling): Headline {
    const headline = this.headlines.get(telling) ?? readHeadline(this.index, telling.title, telling.text);
    this.headlines.set(telling, headline);
    return headline;
  }
}
