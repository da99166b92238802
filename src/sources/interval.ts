// How long after a success a source is due again.
import type { Settings } from '../config/settings.js';
import { PUSHED_TYPE } from '../config/source-schema.js';
import type { IntervalReason, SourceState } from '../storage/rows/sources.js';
import { SECOND } from '../util/time.js';

const USUAL_SECONDS = 1800;
const RSSHUB_SECONDS = 600;
const MAX_SUGGESTED_SECONDS = 6 * 3600;
/** A source rests for as long as this many new items usually take. */
const ITEMS_A_REST = 3;
/** The share of its turnover after which a source is fetched, which leaves room for a busier spell. */
const SAFE_SHARE = 0.7;

export interface Interval {
  seconds: number;
  reason: IntervalReason;
}

/** What the source's habits say: its usual gap between items or, where that is longer, its silence. */
function restOf({ usual_gap_seconds, last_new_at }: SourceState, now: number): number {
  const silence = last_new_at === null ? 0 : (now - Date.parse(last_new_at)) / SECOND;
  return Math.round(Math.max((usual_gap_seconds ?? 0) * ITEMS_A_REST, silence / 2));
}

export function pollInterval(state: SourceState, now: number, settings: Settings): Interval {
  if (state.ttl_seconds !== null) return { seconds: state.ttl_seconds, reason: 'configured' };
  if (state.type === PUSHED_TYPE) return { seconds: USUAL_SECONDS, reason: 'default' };
  const { min_ttl_seconds: min, max_ttl_seconds: max } = settings;
  const usual = state.type === 'rsshub' ? RSSHUB_SECONDS : USUAL_SECONDS;
  const options: Interval[] = [
    { reason: 'default', seconds: Math.max(min, Math.min(usual, max)) },
    { reason: 'quiet', seconds: max > USUAL_SECONDS ? Math.min(restOf(state, now), max) : 0 },
    {
      reason: 'server',
      seconds: Math.min(Math.max(state.feed_ttl_seconds ?? 0, state.max_age_seconds ?? 0), MAX_SUGGESTED_SECONDS),
    },
  ];
  const longest = options.reduce((best, option) => (option.seconds > best.seconds ? option : best));
  if (state.turnover_seconds === null) return longest;
  // Down to a multiple of the least interval: cron would otherwise round it up to its next run.
  const safe = Math.max(1, Math.floor((state.turnover_seconds * SAFE_SHARE) / min)) * min;
  return safe < longest.seconds ? { seconds: safe, reason: 'busy' } : longest;
}
