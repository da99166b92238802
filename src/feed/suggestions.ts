import type { Suggestion } from '../config/types.js';
import { uniqueBy } from '../util/collections.js';
import { shorten } from '../util/text.js';

/** So many items of a list are looked at. */
export const SAMPLE_SIZE = 30;
const MOST_SUGGESTED = 3;

/** A list that could be the news. `titles` are those of its sample. */
export interface Candidate extends Suggestion {
  /** Below 1 where something other than the titles speaks against it. */
  weight: number;
}

/** Headlines are long, and the entries of a menu short. A Han character says as much as two or three letters. */
const headlineScore = (titles: string[]): number =>
  [...new Set(titles)].reduce((sum, title) => sum + Math.min(Buffer.byteLength(title), 60) ** 2, 0);

/** The likeliest first. */
export function likeliest(candidates: Candidate[]): Suggestion[] {
  const best = candidates
    .map(({ weight, titles, ...list }) => ({
      suggestion: { ...list, titles: titles.slice(0, 3).map((title) => shorten(title, 100)) },
      score: weight * headlineScore(titles),
    }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ suggestion }) => suggestion);
  return uniqueBy(best, ({ titles }) => titles.join()).slice(0, MOST_SUGGESTED);
}
