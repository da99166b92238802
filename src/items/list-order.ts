// Whether a source behaves as a hot list, and whether it is fetched too seldom for one.
import { isHotList } from '../sources/hot-lists.js';
import type { Entry } from '../storage/rows/items.js';
import type { SourceState } from '../storage/rows/sources.js';
import { HOUR, isAhead, iso, SECOND } from '../util/time.js';
import type { Look } from './stream.js';
import { MIN_ENTRIES, orderOf, previousItems, timesOf } from './stream.js';

/** After so many fetches in a row that only added at the top, a source is a feed without dates. */
const ADDITIONS_OF_A_FEED = 3;
const LONG_WAIT = 3 * HOUR;
/** A second refresh for the same digest must not clear the warning. */
const TURNOVER_SHOWN = 6 * HOUR;

/** An entry's places in two fetches in a row. */
interface Move {
  from: number;
  to: number;
}

/** In the order of the earlier fetch. */
function movesOf(before: SourceState, look: Look): Move[] {
  const places = new Map([...look.plan.moved, ...look.plan.written].map((item) => [item.item_id, item.rank]));
  return previousItems(before, look)
    .flatMap(({ item_id, rank }) => {
      const to = places.get(item_id);
      return to === undefined ? [] : { from: rank, to };
    })
    .sort((a, b) => a.from - b.from);
}

const changedPlaces = (moves: Move[]): boolean => moves.some(({ to }, i) => to < (moves[i - 1]?.to ?? 0));

function topAdditionsAfter({ top_additions }: SourceState, moves: Move[], size: number): number {
  if (changedPlaces(moves)) return 0;
  const added = size - moves.length;
  // A fetch with nothing new, or with nothing else, does not show where entries come in.
  if (top_additions >= ADDITIONS_OF_A_FEED || added === 0 || moves.length === 0) return top_additions;
  const isPushedDown = moves.every(({ from, to }, i) => from === i + 1 && to === from + added);
  return isPushedDown ? top_additions + 1 : 0;
}

/** One old post above a feed in order of date, which in a short feed is enough to upset `orderOf`. */
function isFeedUnderPinnedPost(entries: Entry[]): boolean {
  const [first = 0, ...rest] = timesOf(entries);
  return rest.length >= MIN_ENTRIES && rest.every((time, i) => time > first && time <= (rest[i - 1] ?? time));
}

function looksRanked(before: SourceState, entries: Entry[], moves: Move[], topAdditions: number): boolean {
  if (entries.length < MIN_ENTRIES) return false;
  const growsAsFeed = topAdditions >= ADDITIONS_OF_A_FEED;
  switch (orderOf(entries)) {
    case 'by_date':
      return false;
    case 'not_by_date':
      return !isFeedUnderPinnedPost(entries);
    case 'undated':
      return !growsAsFeed;
    case 'batch':
      return !growsAsFeed && (before.looks_ranked || changedPlaces(moves));
  }
}

/** Hours, and well over the source's own interval, which a scheduler would have kept. */
function wasLeftLong({ last_success_at, interval_seconds, error_count }: SourceState, now: number): boolean {
  if (last_success_at === null || error_count > 0) return false;
  return now - Date.parse(last_success_at) >= Math.max(LONG_WAIT, 2 * (interval_seconds ?? 0) * SECOND);
}

function hasTurnedOver(before: SourceState, look: Look, moves: Move[]): boolean {
  const size = Math.min(previousItems(before, look).length, look.entries.length);
  return size >= MIN_ENTRIES && moves.length < size / 2;
}

/** What to remember after a success. `look` is `null` when the feed was as before. */
export function afterListLook(before: SourceState, look: Look | null, now: number): Partial<SourceState> {
  const stillShown = isAhead(before.turned_over_at, now - TURNOVER_SHOWN) ? before.turned_over_at : null;
  if (!look) return { turned_over_at: stillShown };
  const moves = movesOf(before, look);
  const top_additions = topAdditionsAfter(before, moves, look.entries.length);
  const looks_ranked = looksRanked(before, look.entries, moves, top_additions);
  // A feed in order of date has the warning `gap` for this.
  const isList = isHotList({ ranked: before.ranked, looks_ranked }) || orderOf(look.entries) === 'undated';
  const isMissed = isList && wasLeftLong(before, now) && hasTurnedOver(before, look, moves);
  return { top_additions, looks_ranked, turned_over_at: isMissed ? iso(now) : stillShown };
}
