// The default score of a story. docs/digests.md gives the formula and its reasons.

import { isFollowed } from '../config/threads-file.js';
import { groupBy } from '../util/collections.js';
import { DAY, SECOND } from '../util/time.js';
import type { Candidate, Story } from './gather.js';
import type { Telling } from './stories/article.js';

/** The factors of a score. All the numbers but `outlets` multiply to give it. */
export interface Why {
  /** 1 for all that is new since the last digest. It falls with age for the rest. */
  freshness: number;
  /** The greatest `weight` among its sources. */
  weight: number;
  /** How many publishers carry it, and what that is worth. */
  outlets: number;
  coverage: number;
  /** Above 1 for a new post of a source that seldom posts. */
  rarity: number;
  /** Under 1 when its source has better stories. */
  diversity: number;
  /** The caller's score, which stands in place of the factors above, or `null`. */
  given: number | null;
  /** The ids of the rules that matched, and their factors together. */
  rules: string[];
  boost: number;
  /** Above 1 when it belongs to a thread that the reader follows. */
  thread: number;
  /** `repeat_factor` for a repeat. */
  repeat: number;
}

export interface ScoredStory extends Story {
  why: Why;
  /** Of its newest item. It decides between equal scores. */
  time: number;
}

export interface Occasion {
  now: number;
  lastDigestAt: string | null;
  repeatFactor: number;
  /** The caller wants to hear of updates, so an updated repeat counts as new. */
  wantsUpdates: boolean;
}

/** An item without a date that was already there at the first fetch could be of any age. */
const UNDATED_BACKLOG_AGE = 7 * DAY;
/** A feed may list an item this long after its date, and it is still news to the reader. */
const LATE_ARRIVAL = 3 * DAY;
const RARE_GAP = 2 * DAY;
const WEEK = 7 * DAY;
/** Just under what a second and a third outlet add. */
const RARE_BONUS = 1.5;

const THREAD_FACTOR = 2;

const ageOf = ({ item, time }: Telling<Candidate>, now: number): number =>
  Math.max(0, now - time) + (item.backlog && item.published_at === null ? UNDATED_BACKLOG_AGE : 0);

function isNew(telling: Telling<Candidate>, { now, lastDigestAt }: Occasion): boolean {
  const since = lastDigestAt === null ? now - DAY : Math.min(Date.parse(lastDigestAt), now);
  const appeared = now - ageOf(telling, now);
  const arrivedSince = !telling.item.backlog && Date.parse(telling.item.first_seen_at) > since;
  return appeared >= (arrivedSince ? since - LATE_ARRIVAL : since);
}

/** A power, not an exponential, so that even stories years old keep their order. */
const freshnessFactor = (telling: Telling<Candidate>, occasion: Occasion): number =>
  isNew(telling, occasion) ? 1 : (1 + ageOf(telling, occasion.now) / DAY) ** -2;

/** What the post of a source that seldom posts earns. It grows for each day that the post goes unshown. */
function rareBonus(story: Story, occasion: Occasion): number {
  const [telling] = story.members;
  if (!telling || story.members.length > 1 || story.last_shown_at !== null) return 0;
  const gap = Math.min((telling.item.source.usual_gap_seconds ?? 0) * SECOND, WEEK);
  const age = ageOf(telling, occasion.now);
  if (gap < RARE_GAP || telling.item.pushed) return 0;
  if (isNew(telling, occasion)) return (RARE_BONUS * gap) / WEEK;
  return age < gap && !telling.item.backlog ? ((RARE_BONUS * gap) / WEEK) * (1 + age / DAY) : 0;
}

export const defaultScore = (why: Why): number =>
  why.freshness * why.weight * why.coverage * why.rarity * why.diversity;

/** A negative score is divided, so that a boost never lowers it and a repeat never raises it. */
export function finalScore(why: Why): number {
  const base = why.given ?? defaultScore(why);
  const factor = why.boost * why.thread * why.repeat;
  const score = base >= 0 ? base * factor : base / factor;
  return Math.max(-Number.MAX_VALUE, Math.min(score, Number.MAX_VALUE));
}

const greatest = (numbers: number[]): number => numbers.reduce((a, b) => Math.max(a, b));

function scoreAlone(story: Story, occasion: Occasion): ScoredStory {
  const { members, boosts } = story;
  const outlets = new Set(members.map((telling) => telling.outlet)).size;
  const rarity = 1 + rareBonus(story, occasion);
  const isUpdate = story.updated && occasion.wantsUpdates;
  const why: Why = {
    freshness: rarity > 1 || isUpdate ? 1 : greatest(members.map((telling) => freshnessFactor(telling, occasion))),
    weight: greatest(members.map(({ item }) => item.source.weight)),
    outlets,
    coverage: 1 + Math.log2(outlets),
    rarity,
    diversity: 1,
    given: null,
    rules: boosts.map((rule) => rule.id),
    boost: Math.min(
      boosts.reduce((product, rule) => product * (rule.factor ?? 1), 1),
      Number.MAX_VALUE,
    ),
    thread: story.threads.some(isFollowed) ? THREAD_FACTOR : 1,
    repeat: story.repeat && !isUpdate ? occasion.repeatFactor : 1,
  };
  return Object.assign(story, { why, time: greatest(members.map((telling) => telling.time)) });
}

/** Best first, then newest, then in feed order. */
function bestFirst(stories: ScoredStory[]): ScoredStory[] {
  const rankOf = (story: Story): number => story.members[0]?.item.rank ?? 0;
  return stories.sort((a, b) => finalScore(b.why) - finalScore(a.why) || b.time - a.time || rankOf(a) - rankOf(b));
}

/** Stories that three outlets carry stand on their own. The rest compete with the others of the same sources. */
function rivalsKey({ members, why }: ScoredStory): string | null {
  return why.outlets > 2 ? null : [...new Set(members.map(({ item }) => item.source_id))].sort().join('\0');
}

/** Gives each story its factors. The caller's scores play no part, so giving one changes no other. */
export function scoreStories(stories: Story[], occasion: Occasion): ScoredStory[] {
  const scored = stories.map((story) => scoreAlone(story, occasion));
  // A reader of a hundred rare blogs has several new posts every day, which must not bury the news.
  for (const [place, { why }] of bestFirst(scored.filter((story) => story.why.rarity > 1)).entries()) {
    why.rarity = 1 + (why.rarity - 1) / Math.sqrt(place + 1);
  }
  // A source's second story counts a half and its third a third, so that one busy feed cannot fill the digest.
  for (const rivals of groupBy(scored, rivalsKey).values()) {
    for (const [place, { why }] of bestFirst(rivals).entries())
      why.diversity = (place + 1) ** (-1 / why.outlets ** 1.5);
  }
  return scored;
}
