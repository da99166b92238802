import type { SkipReason, SourceResult } from '../context/options.js';
import type { SourceState } from '../storage/rows/sources.js';
import type { Committed } from './commit.js';

export function skipped(state: SourceState, reason: SkipReason | null): SourceResult {
  return {
    topic_id: state.topic_id,
    source_id: state.id,
    outcome: 'skipped',
    reason,
    status: state.status,
    generation: state.generation,
    new: 0,
    updated: 0,
    error: null,
    error_kind: null,
    duration_ms: 0,
    next_fetch_at: state.next_fetch_at,
  };
}

export function attempted({ state, log }: Committed): SourceResult {
  const { outcome, new_items, updated_items, error, error_kind, duration_ms } = log;
  return {
    ...skipped(state, null),
    outcome,
    new: new_items,
    updated: updated_items,
    error,
    error_kind,
    duration_ms,
  };
}
