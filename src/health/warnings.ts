import type { Selectors } from '../config/types.js';
import type { SourceState } from '../storage/rows/sources.js';
import { DAY, SECOND } from '../util/time.js';
import { RECENT_ATTEMPTS } from './transitions.js';

export type WarningKind = 'flapping' | 'quiet' | 'moved' | 'garbled' | 'truncated' | 'gap' | 'unmatched';

const HABIT_SAMPLE = 20;
const MIN_HABIT_SAMPLE = 4;
const QUIET_FACTOR = 7;
/** Even an hourly feed takes a weekend off. */
const MIN_QUIET = 3 * DAY;

/** The mean gap between a source's newest items, or `null` while there are too few to call it a habit. */
export function usualGapSeconds(itemTimes: number[]): number | null {
  const times = [...new Set(itemTimes)].sort((a, b) => b - a).slice(0, HABIT_SAMPLE);
  if (times.length < MIN_HABIT_SAMPLE) return null;
  return Math.round((Math.max(...times) - Math.min(...times)) / (times.length - 1) / SECOND);
}

/** How long the source has answered with nothing new. Time spent failing says nothing about that. */
export function silenceOf({ last_new_at, last_success_at }: SourceState): number {
  return last_new_at && last_success_at ? Date.parse(last_success_at) - Date.parse(last_new_at) : 0;
}

function isQuiet(state: SourceState): boolean {
  if (state.usual_gap_seconds === null) return false;
  return silenceOf(state) > Math.max(MIN_QUIET, QUIET_FACTOR * state.usual_gap_seconds * SECOND);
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
    unmatched: state.unmatched_fields !== null,
  };
  return (Object.keys(applies) as WarningKind[]).filter((kind) => applies[kind]);
}
