import { fingerprint } from '../../util/hashes.js';
import type { Lock } from '../storage.js';

/** The server has room for a few thousand locks in all. For more sources than this, their topics are locked. */
const MOST_SOURCES = 400;

const keyOf = (name: string): number => Number.parseInt(fingerprint(name).slice(0, 8), 16) | 0;

/** In order, so that no two writers wait for each other. Stores in other schemas of the database have other locks. */
function take(how: 'lock' | 'lock_shared', names: readonly string[]): string {
  const keys = [...new Set(names.map(keyOf))].sort((a, b) => a - b);
  return `SELECT pg_advisory_xact_${how}(hashtext(current_schema()), key) FROM unnest('{${keys}}'::int[]) key`;
}

/** The statements that take a lock until the end of the transaction. */
export function lockStatements(lock: Lock, patienceMs: number): string {
  const patience = `SET LOCAL lock_timeout = ${Number.isFinite(patienceMs) ? Math.max(1, Math.round(patienceMs)) : 0}`;
  if ('topic' in lock) return `${patience}; ${take('lock', [lock.topic])}`;
  const topics = lock.sources.map((key) => key.slice(0, key.indexOf('/')));
  if (lock.sources.length > MOST_SOURCES) return `${patience}; ${take('lock', topics)}`;
  return `${patience}; ${take('lock_shared', topics)}; ${take('lock', lock.sources)}`;
}
