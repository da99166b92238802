import type { Selectors } from '../config/types.js';
import type { SourceState } from '../storage/rows/sources.js';
import { DAY, SECOND } from '../util/time.js';
import { RECENT_ATTEMPTS } from './transitions.js';

export type WarningKind =
  'flapping' | 'quiet' | 'moved' | 'garbled' | 'truncated' | 'gap' | 'turnover' | 'unmatched';

const QUIET_FACTOR = 7;
/** A source that posts in bursts has a short usual gap, and long ones between the bursts. */
const LONG_GAP_FACTOR = 2;
/** Even an hourly feed takes a weekend off. */
const MIN_QUIET = 3 * DAY;

/** How long the source has answered with nothing new. Time spent failing says nothing about that. */
export function silenceOf({ last_new_at, last_success_at }: SourceState): number {
  return last_new_at && last_success_at ? Date.parse(last_success_at) - Date.parse(last_new_at) : 0;
}

function isQuiet(state: SourceState): boolean {
  if (state.usual_gap_seconds === null) return false;
  const seconds = Math.max(
    QUIET_FACTOR * state.usual_gap_seconds,
    LONG_GAP_FACTOR * (state.long_gap_seconds ?? 0),
  );
  return silenceOf(state) > Math.max(MIN_QUIET, seconds * SECOND);
}

/** A source that simply died is not flapping, so the failures have to come in more than one run. */
function isFlapping({ recent }: SourceState): boolean {
  const runs = recent.split('+').filter(Boolean);
  return runs.length > 1 && runs.join('').length >= RECENT_ATTEMPTS / 2;
}

type Unmatched = Pick<SourceState, 'unmatched_fields'>;

export const unmatchedColumn = (fields: Selectors['fields']): Unmatched => ({
  unmatched_fields: Object.keys(fields).length > 0 ? JSON.stringify(fields) : null,
});

export const unmatchedOf = ({ unmatched_fields }: Partial<Unmatched>): Selectors['fields'] =>
  JSON.parse(unmatched_fields ?? '{}');

export function warningsOf(state: SourceState): WarningKind[] {
  const applies: Record<WarningKind, boolean> = {
    flapping: isFlapping(state),
    quiet: isQuiet(state),
    moved: state.moved_to !== null,
    garbled: state.garbled,
    truncated: state.truncated,
    gap: state.gap_to !== null,
    turnover: state.turned_over_at !== null,
    unmatched: state.unmatched_fields !== null,
  };
  return (Object.keys(applies) as WarningKind[]).filter((kind) => applies[kind]);
}
