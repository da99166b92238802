// What a fetch says about how fast a feed's window moves, and whether it has moved past us.

import type { Entry, ItemPlan, KnownItem } from '../storage/rows/items.js';
import type { SourceState } from '../storage/rows/sources.js';
import { DAY, isAhead, iso, MINUTE, SECOND } from '../util/time.js';

export const MIN_ENTRIES = 3;
/** A busy spell is forgotten slowly, since a feed that is silent at night is busy again in the morning. */
const RELAXATION = 0.02;
/** Long enough for a daily digest to report it. */
const GAP_SHOWN = 2 * DAY;

export const timesOf = (entries: Entry[]): number[] =>
  entries.flatMap(({ published_at }) => (published_at === null ? [] : Date.parse(published_at)));

/** What the dates say of a feed's order. A `batch` has too few different times to say anything. */
export function orderOf(entries: Entry[]): 'undated' | 'batch' | 'by_date' | 'not_by_date' {
  const times = timesOf(entries);
  if (times.length < entries.length / 2) return 'undated';
  // Neighbours are often a little out of order, so each is compared with one further down.
  const steps = times
    .slice(Math.max(1, Math.floor(times.length / 4)))
    .map((time, i) => Math.sign(time - (times[i] ?? time)))
    .filter(Boolean);
  if (steps.length < MIN_ENTRIES - 1) return 'batch';
  return Math.abs(steps.reduce((sum, step) => sum + step, 0)) >= steps.length * 0.7 ? 'by_date' : 'not_by_date';
}

/** The entries' times, newest first, if they run in order of date. */
const streamTimes = (entries: Entry[]): number[] | null =>
  orderOf(entries) === 'by_date' ? timesOf(entries).sort((a, b) => b - a) : null;

export interface Look {
  entries: Entry[];
  stored: KnownItem[];
  plan: ItemPlan;
}

/** The items of the fetch before. After a new address or a reset there are none, as it may have been of another feed. */
export const previousItems = (before: SourceState, { stored }: Look): KnownItem[] =>
  before.recent.includes('+') ? stored.filter((item) => item.generation === before.generation) : [];

type Gap = { gap_from: string; gap_to: string };

/** The period between the previous fetch and this one, if they share nothing but pinned posts, which are older. */
function gapBetween(previous: KnownItem[], plan: ItemPlan): Gap | null {
  const seenAgain = new Set([...plan.moved, ...plan.written].map((item) => item.item_id));
  const datesOf = (items: { published_at: string | null }[]): string[] =>
    items.flatMap(({ published_at }) => published_at ?? []).sort();
  const gone = datesOf(previous.filter((item) => !seenAgain.has(item.item_id)));
  const [oldestGone, gap_from] = [gone[0], gone.at(-1)];
  if (!oldestGone || !gap_from) return null;
  const isPinned = ({ published_at }: KnownItem): boolean => published_at !== null && published_at < oldestGone;
  if (previous.some((item) => seenAgain.has(item.item_id) && !isPinned(item))) return null;
  const [gap_to] = datesOf(plan.written.filter((item) => item.isNew).map((item) => item.entry));
  return gap_to && gap_from < gap_to ? { gap_from, gap_to } : null;
}

/** A new gap does not hide one that began lately: the warning then spans both. */
function gapToShow(before: SourceState, gap: Gap | null, now: number): Pick<SourceState, keyof Gap> {
  const { gap_from, gap_to } = before;
  if (gap) return isAhead(gap_from, now - GAP_SHOWN) ? { ...gap, gap_from } : gap;
  return isAhead(gap_to, now - GAP_SHOWN) ? { gap_from, gap_to } : { gap_from: null, gap_to: null };
}

/** By the dates. They may be in the wrong zone, so a window never counts as shorter than they span. */
function turnoverByDates(times: number[], now: number, hadGap: boolean): number {
  // Not the oldest, which may be a pinned post or a stray date.
  const place = Math.floor((times.length - 1) * 0.8);
  const [newest = now, old = now] = [times[0], times[place]];
  return (((hadGap ? newest : Math.max(now, newest)) - old) * times.length) / (place + 1);
}

/** By how much of the window is new since the last fetch, where those came in at the top and left the rest in place. */
function turnoverByCount(before: SourceState, plan: ItemPlan, size: number, elapsed: number): number {
  const added = plan.written.filter((item) => item.isNew);
  const isAtTop = added.every((item) => item.rank <= added.length);
  if (!isAtTop || added.length < Math.max(size / 2, MIN_ENTRIES)) return Infinity;
  if (added.length < size) return (elapsed * size) / added.length;
  // All is new, and nothing says how long that took. A daily batch does it too, but not at two fetches in a row.
  return before.last_new_at === before.last_success_at ? elapsed / 2 : Infinity;
}

/** What to remember after a success. `fetched` is `null` when the feed was as before. */
export function afterLook(before: SourceState, fetched: Look | null, now: number): Partial<SourceState> {
  const elapsed = Math.max(0, now - Date.parse(before.last_success_at ?? iso(now)));
  const remembered =
    before.turnover_seconds === null ? Infinity : before.turnover_seconds * SECOND + elapsed * RELAXATION;
  const times = fetched && streamTimes(fetched.entries);
  const follows = fetched !== null && before.recent.includes('+');
  const gap = fetched && times ? gapBetween(previousItems(before, fetched), fetched.plan) : null;
  const turnover = Math.min(
    remembered,
    times ? turnoverByDates(times, now, gap !== null) : Infinity,
    follows && elapsed >= MINUTE
      ? turnoverByCount(before, fetched.plan, fetched.entries.length, elapsed)
      : Infinity,
  );
  return {
    turnover_seconds: Number.isFinite(turnover) ? Math.round(Math.min(turnover, 366 * DAY) / SECOND) : null,
    ...gapToShow(before, gap, now),
  };
}
