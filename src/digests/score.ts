// docs/digests.md gives the formula and its reasons.

import { newsTime } from '../feed/entry.js';
import { groupBy } from '../util/collections.js';
import { DAY, HOUR, iso } from '../util/time.js';
import { publisherOf } from './stories.js';
import type { Article } from './types.js';

export interface Candidate extends Article {
  /** It came with the source's first fetch. */
  backlog: boolean;
  rank: number;
  weight: number;
  /** The caller's score, if there is one. */
  given: number | undefined;
}

export interface ScoredStory<T extends Candidate> {
  lead: T;
  members: T[];
  base: number;
}

/** An item without a date that was already there at the first fetch could be of any age. */
const UNDATED_BACKLOG_AGE = 7 * DAY;

/** Items last seen at or after this are candidates, beside the current events. */
export const candidatesSince = (lastDigestAt: string | null, now: number): string =>
  iso(lastDigestAt === null ? now - DAY : Math.min(Date.parse(lastDigestAt), now) - HOUR);

/** A power, not an exponential, so that even stories years old keep their order. */
function recency(item: Candidate, now: number): number {
  const assumed = item.backlog && item.published_at === null ? UNDATED_BACKLOG_AGE : 0;
  return (1 + (Math.max(0, now - newsTime(item)) + assumed) / DAY) ** -2;
}

/** The one that speaks for the story: the best scored, then the weightiest, then the first to carry it. */
function leadOf<T extends Candidate>(members: T[]): T {
  const givenOf = (item: T): number => item.given ?? -Number.MAX_VALUE;
  return members.reduce((best, item) =>
    (givenOf(item) - givenOf(best) || item.weight - best.weight || newsTime(best) - newsTime(item)) > 0
      ? item
      : best,
  );
}

function scoreStory<T extends Candidate>(members: T[], now: number): ScoredStory<T> {
  const lead = leadOf(members);
  const newest = members.reduce((best, item) => Math.max(best, recency(item, now)), 0);
  return {
    lead,
    members,
    base: lead.given ?? newest * lead.weight * (1 + Math.log2(new Set(members.map(publisherOf)).size)),
  };
}

/** Gives each story its base score. */
export function scoreStories<T extends Candidate>(stories: T[][], now: number): ScoredStory<T>[] {
  const scored = stories.map((members) => scoreStory(members, now));
  if (scored.some(({ lead }) => lead.given !== undefined)) return scored;
  // A source's second story counts a half and its third a third, so that one busy feed cannot fill the digest.
  for (const ofSource of groupBy(scored, ({ lead }) => lead.source_id).values()) {
    ofSource.sort((a, b) => b.base - a.base || a.lead.rank - b.lead.rank);
    for (const [place, story] of ofSource.entries()) story.base /= place + 1;
  }
  return scored;
}

/** A negative score is divided, so that a repeat never rises. */
export const repeatScore = (base: number, factor: number): number =>
  base >= 0 ? base * factor : Math.max(base / factor, -Number.MAX_VALUE);
