import { and, desc, eq, lte } from 'drizzle-orm';
import { type Attempt, afterAttempt } from '../domain/attempt.js';
import { errorLine } from '../domain/health.js';
import type { Settings } from '../domain/settings.js';
import { PUSHED_TYPE, type SourceState } from '../domain/source.js';
import { iso } from '../domain/time.js';
import type { Database } from './database.js';
import { type ItemChanges, restampGeneration, storeGeneration } from './generations.js';
import { fetchLog } from './schema.js';
import { saveSource, sourceById } from './sources.js';
import { param, prepared, rowParams } from './statements.js';

export type LoggedAttempt = typeof fetchLog.$inferSelect;

export interface Committed {
  state: SourceState;
  log: LoggedAttempt;
}

const statements = prepared((orm) => ({
  log: orm.insert(fetchLog).values(rowParams(fetchLog)),
  trim: orm
    .delete(fetchLog)
    .where(and(eq(fetchLog.source_id, param('sourceId')), lte(fetchLog.attempt, param('upTo')))),
}));

function logRow(before: SourceState, after: SourceState, attempt: Attempt, changes: ItemChanges): LoggedAttempt {
  const { result } = attempt;
  const [failure, success] = 'failure' in result ? [result.failure, null] : [null, result];
  return {
    source_id: after.source_id,
    attempt: after.attempts,
    started_at: iso(attempt.startedAt),
    outcome: result.outcome,
    http_status: (failure ?? success)?.httpStatus ?? null,
    duration_ms: Math.round(attempt.durationMs),
    bytes: success?.bytes ?? null,
    new_items: changes.added,
    updated_items: changes.updated,
    error: failure && errorLine(failure.message),
    error_kind: failure?.kind ?? null,
    status_before: before.status,
    status_after: after.status,
  };
}

/** Writes the items, the health and the log row of one attempt, inside a transaction of the caller's. */
export function applyAttempt(db: Database, before: SourceState, attempt: Attempt, settings: Settings): Committed {
  const state = afterAttempt(before, attempt, settings);
  const { result } = attempt;
  let changes: ItemChanges = { added: 0, updated: 0 };
  if (!('failure' in result)) {
    const { source_id, generation } = state;
    const stamp = { source_id, generation, last_seen_at: iso(attempt.startedAt), imported_at: null };
    if (result.entries === null) restampGeneration(db, stamp);
    else {
      const stored = storeGeneration(db, stamp, result.entries, state.type === PUSHED_TYPE);
      Object.assign(state, stored.learned);
      changes = stored;
    }
  }
  saveSource(db, state);
  const log = logRow(before, state, attempt, changes);
  statements(db).log.run(log);
  const upTo = state.attempts - settings.keep_attempts;
  if (upTo > 0) statements(db).trim.run({ sourceId: state.source_id, upTo });
  return { state, log };
}

/** Commits a fetch. Returns `null`, having written nothing, if `owner` has lost the lease. */
export function commitAttempt(
  db: Database,
  sourceId: string,
  owner: string,
  attempt: Attempt,
  settings: Settings,
): Promise<Committed | null> {
  return db.writeBatched(() => {
    const state = sourceById(db, sourceId);
    return state?.refresh_owner === owner ? applyAttempt(db, state, attempt, settings) : null;
  });
}

/** Newest first. */
export function attemptsOf(db: Database, sourceId: string, limit: number): LoggedAttempt[] {
  return db.orm
    .select()
    .from(fetchLog)
    .where(eq(fetchLog.source_id, sourceId))
    .orderBy(desc(fetchLog.attempt))
    .limit(limit)
    .all();
}
