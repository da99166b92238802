import type { Settings } from '../config/settings.js';
import { afterFailure, afterOffline, afterSuccess } from '../health/transitions.js';
import { NO_LEASE } from '../sources/state.js';
import type { Entry } from '../storage/rows/items.js';
import type { SourceState } from '../storage/rows/sources.js';
import type { Failure } from '../util/failure.js';

export interface Success {
  outcome: 'fetched' | 'not_modified';
  /** `null` when the feed is as it was last time. */
  entries: Entry[] | null;
  /** Validators, TTL hints and warnings. They are kept only with a success. */
  learned: Partial<SourceState>;
  httpStatus?: number;
  bytes?: number;
}

export type AttemptResult = Success | { outcome: 'failed' | 'offline'; failure: Failure };

export interface Attempt {
  startedAt: number;
  durationMs: number;
  result: AttemptResult;
}

/** The source's health after an attempt, which also ends its lease. */
export function afterAttempt(state: SourceState, { startedAt, result }: Attempt, settings: Settings): SourceState {
  const counted = { ...state, ...NO_LEASE, attempts: state.attempts + 1 };
  if (!('failure' in result)) return afterSuccess({ ...counted, ...result.learned }, startedAt, settings);
  if (result.outcome === 'offline') return afterOffline(counted, result.failure, startedAt);
  return afterFailure(counted, result.failure, startedAt, settings);
}
