import type { Outcome, SourceKey, Status } from '../sources/types.js';
import type { ErrorKind } from '../util/failure.js';

/** A row of `fetch_log`. */
export interface LoggedAttempt {
  source_id: SourceKey;
  attempt: number;
  started_at: string;
  outcome: Exclude<Outcome, 'skipped'>;
  http_status: number | null;
  duration_ms: number;
  bytes: number | null;
  new_items: number;
  updated_items: number;
  error: string | null;
  error_kind: ErrorKind | null;
  status_before: Status;
  status_after: Status;
}
