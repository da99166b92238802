// What a fetch says about how fast a feed's window moves, and whether it has moved past us.

import type { Entry } from '../feed/types.js';
import type { SourceState } from '../sources/types.js';
import { DAY, isAhead, iso, MINUTE, SECOND } from '../util/time.js';
import type { ItemPlan, KnownItem } from './types.js';

const MIN_ENTRIES = 3;
/** A busy spell is forgotten slowly, since a feed that is silent at night is busy again in the morning. */
const RELAXATION = 0.02;
/** Long enough for a daily digest to report it. */
const GAP_SHOWN = 2 * DAY;

/** The entries' times, newest first, if they run in order of date. A hot list's do not, and a daily batch has one time. */
function streamTimes(entries: Entry[]): number[] | null {
  const times = entries.flatMap(({ published_at }) => (published_at === null ? [] : Date.parse(published_at)));
  const steps = times
    .slice(1)
    .map((time, i) => Math.sign(time - (times[i] ?? time)))
    .filter(Boolean);
  const isInOrder = Math.abs(steps.reduce((sum, step) => sum + step, 0)) >= steps.length * 0.7;
  const isDated = times.length >= entries.length / 2 && steps.length >= MIN_ENTRIES - 1;
  return isDated && isInOrder ? times.sort((a, b) => b - a) : null;
}

/** The period between the previous fetch and this one, if nothing of the one is in the other. */
function gapBetween(
  previous: KnownItem[],
  plan: ItemPlan,
  times: number[],
): Pick<SourceState, 'gap_from' | 'gap_to'> | null {
  const seenAgain = new Set([...plan.moved, ...plan.written].map((item) => item.item_id));
  if (previous.length === 0 || previous.some((item) => seenAgain.has(item.item_id))) return null;
  const gap_from = previous.reduce(
    (newest, { published_at }) => (published_at && published_at > newest ? published_at : newest),
    '',
  );
  const gap_to = iso(times.at(-1) ?? 0);
  return gap_from !== '' && gap_from < gap_to ? { gap_from, gap_to } : null;
}

/** By the dates. They may be in the wrong zone, so a window never counts as shorter than they span. */
function turnoverByDates(times: number[], now: number, hadGap: boolean): number {
  // Not the oldest, which may be a pinned post or a stray date.
  const place = Math.floor((times.length - 1) * 0.8);
  const [newest = now, old = now] = [times[0], times[place]];
  return (((hadGap ? newest : Math.max(now, newest)) - old) * times.length) / (place + 1);
}

/** By how much of the window is new since the last fetch, where those came in at the top and left the rest in place. */
function turnoverByCount(plan: ItemPlan, size: number, elapsed: number): number {
  const added = plan.written.filter((item) => item.isNew);
  const isAtTop = added.every((item) => item.rank <= added.length);
  return isAtTop && added.length >= Math.max(size / 2, MIN_ENTRIES) && added.length < size
    ? (elapsed * size) / added.length
    : Infinity;
}

/** What to remember after a success. `fetched` is `null` when the feed was as before. */
export function afterLook(
  before: SourceState,
  fetched: { entries: Entry[]; stored: KnownItem[]; plan: ItemPlan } | null,
  now: number,
): Partial<SourceState> {
  const elapsed = Math.max(0, now - Date.parse(before.last_success_at ?? iso(now)));
  const remembered =
    before.turnover_seconds === null ? Infinity : before.turnover_seconds * SECOND + elapsed * RELAXATION;
  const times = fetched && streamTimes(fetched.entries);
  // After a new address or a reset, the previous fetch may have been of another feed.
  const follows = fetched !== null && before.recent.includes('+');
  const gap =
    follows &&
    times &&
    gapBetween(
      fetched.stored.filter((it) => it.generation === before.generation),
      fetched.plan,
      times,
    );
  const turnover = Math.min(
    remembered,
    times ? turnoverByDates(times, now, Boolean(gap)) : Infinity,
    follows && elapsed >= MINUTE ? turnoverByCount(fetched.plan, fetched.entries.length, elapsed) : Infinity,
  );
  const isOldGap = !isAhead(before.gap_to, now - GAP_SHOWN);
  return {
    turnover_seconds: Number.isFinite(turnover) ? Math.round(Math.min(turnover, 366 * DAY) / SECOND) : null,
    ...(gap || (isOldGap && { gap_from: null, gap_to: null })),
  };
}
