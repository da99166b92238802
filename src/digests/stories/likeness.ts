import type { Telling } from './article.js';
import { MIN_HEADLINE_WORDS, STORY_WINDOW, share, wordCount } from './article.js';
import { signsOfAnotherStep, tellOtherNews } from './differences.js';
import type { Headline } from './headline.js';
import { readHeadline } from './headline.js';
import { TermIndex } from './term-index.js';

const THRESHOLD = 0.31;
/** An item with many near neighbours belongs to a long affair or a template, where words in common say less. */
const PER_NEIGHBOUR = 0.01;
const NEAR = 0.2;
const MOST_ADDED = 0.1;
/** For each sign that two items are different steps of one affair. */
const PER_SIGN = 0.1;
/** Of a larger story, this many items are compared. */
const SAMPLE = 8;

export interface AlikePair<T extends Telling> {
  a: T;
  b: T;
  similarity: number;
}

/** Short headlines cannot be told from a template, so one needs to be distinctive and the other nearly so. */
function isWorthTrying({ a, b }: AlikePair<Telling>): boolean {
  if (Math.abs(a.time - b.time) > STORY_WINDOW || a.outlet === b.outlet) return false;
  const lengths = [wordCount(a.title), wordCount(b.title)];
  return Math.max(...lengths) >= MIN_HEADLINE_WORDS && Math.min(...lengths) >= MIN_HEADLINE_WORDS - 1;
}

export class Likeness {
  private readonly index = new TermIndex();
  private readonly tellings: Telling[] = [];
  private readonly headlines = new Map<Telling, Headline>();
  private nearCounts = new Int32Array(0);

  /** The summary is not kept. */
  add(telling: Telling, summary: string): void {
    telling.text = this.index.add(telling.title, summary);
    this.tellings.push(telling);
  }

  /** The pairs that may be one story, likeliest first. Call it once, after the last `add`. */
  pairs(): AlikePair<Telling>[] {
    this.index.weigh();
    this.nearCounts = new Int32Array(this.tellings.length);
    const inOrder = this.tellings.toSorted((a, b) => a.time - b.time).map((telling) => telling.text);
    const pairs: AlikePair<Telling>[] = [];
    for (const { a, b, similarity } of this.index.neighbours(inOrder, NEAR)) {
      // A pair that is very alike is probably one story, and says nothing about how crowded the subject is.
      if (similarity < THRESHOLD)
        for (const text of [a, b]) this.nearCounts[text] = (this.nearCounts[text] ?? 0) + 1;
      else pairs.push({ a: this.tellings[a] as Telling, b: this.tellings[b] as Telling, similarity });
    }
    return pairs.filter(isWorthTrying).sort((x, y) => y.similarity - x.similarity);
  }

  /** Whether two groups are alike on average, with no pair between them that tells other news. */
  areOneStory(one: Telling[], other: Telling[]): boolean {
    if (share('outlet', one, other)) return false;
    const pairs = one.slice(0, SAMPLE).flatMap((a) => other.slice(0, SAMPLE).map((b) => [a, b] as const));
    const margin = pairs.reduce(
      (sum, [a, b]) => sum + this.index.similarity(a.text, b.text) - this.thresholdFor(a, b),
      0,
    );
    return margin >= 0 && !pairs.some(([a, b]) => tellOtherNews(this.index, this.headline(a), this.headline(b)));
  }

  private thresholdFor(a: Telling, b: Telling): number {
    const near = ((this.nearCounts[a.text] ?? 0) + (this.nearCounts[b.text] ?? 0)) / 2;
    return (
      THRESHOLD +
      Math.min(near * PER_NEIGHBOUR, MOST_ADDED) +
      PER_SIGN * signsOfAnotherStep(this.index, this.headline(a), this.headline(b))
    );
  }

  private headline(telling: Telling): Headline {
    const headline = this.headlines.get(telling) ?? readHeadline(this.index, telling.title, telling.text);
    this.headlines.set(telling, headline);
    return headline;
  }
}
