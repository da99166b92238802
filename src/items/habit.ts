// How often a source posts.
import type { SourceState } from '../storage/rows/sources.js';
import { SECOND } from '../util/time.js';

const MIN_GAPS = 3;
const USUAL_SAMPLE = 19;
/** Enough to reach back over a few bursts. */
const LONG_SAMPLE = 50;

const ascending = (numbers: number[]): number[] => numbers.toSorted((a, b) => a - b);

function median(numbers: number[]): number {
  const middle = (numbers.length - 1) / 2;
  const sorted = ascending(numbers);
  return ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2;
}

/** The gaps between the newest items, where a batch with one time counts once. `null` while there are too few. */
export function gapsBetween(itemTimes: number[]): Pick<SourceState, 'usual_gap_seconds' | 'long_gap_seconds'> {
  const times = ascending([...new Set(itemTimes)]);
  const gaps = times.slice(1).map((time, i) => (time - (times[i] ?? time)) / SECOND);
  if (gaps.length < MIN_GAPS) return { usual_gap_seconds: null, long_gap_seconds: null };
  return {
    usual_gap_seconds: Math.round(median(gaps.slice(-USUAL_SAMPLE))),
    // Not the longest, which may lead back to a pinned post.
    long_gap_seconds: Math.round(ascending(gaps.slice(-LONG_SAMPLE)).at(-2) ?? 0),
  };
}
