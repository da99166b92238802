import { and, eq } from 'drizzle-orm';
import { NO_LEASE, type SourceState } from '../domain/source.js';
import type { Database } from './database.js';
import { source } from './schema.js';
import { sourceById } from './sources.js';
import { param, params, prepared } from './statements.js';

export interface Lease {
  refresh_owner: string;
  refresh_locked_until: string;
}

const statements = prepared((orm) => ({
  setLease: orm
    .update(source)
    .set(params(['refresh_owner', 'refresh_locked_until']))
    .where(eq(source.source_id, param('sourceId'))),
}));

/**
 * Shows `decide` the source as it is under the write lock, and takes the lease if that is what it returns.
 * Otherwise it returns its reason not to.
 */
export function claimSource<Reason extends string>(
  db: Database,
  sourceId: string,
  decide: (state: SourceState) => Lease | Reason,
): Promise<{ state: SourceState; refusal: Reason | null } | null> {
  return db.writeBatched(() => {
    const state = sourceById(db, sourceId);
    if (!state) return null;
    const lease = decide(state);
    if (typeof lease === 'string') return { state, refusal: lease };
    statements(db).setLease.run({ sourceId, ...lease });
    return { state: { ...state, ...lease }, refusal: null };
  });
}

/** Frees what `owner` still holds: one source, or all. A lease runs out by itself, so this waits only briefly. */
export function releaseLeases(db: Database, owner: string, sourceId?: string): Promise<void> {
  const held = and(
    eq(source.refresh_owner, owner),
    sourceId === undefined ? undefined : eq(source.source_id, sourceId),
  );
  return db.write(() => void db.orm.update(source).set(NO_LEASE).where(held).run(), 2000);
}
