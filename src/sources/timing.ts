import type { Settings } from '../config/settings.js';
import type { WaitReason } from '../context/options.js';
import type { SourceState } from '../storage/rows/sources.js';
import { fingerprint } from '../util/hashes.js';
import { DAY, HOUR, isAhead, iso, MINUTE, SECOND } from '../util/time.js';
import { authorityOf } from '../util/web/links.js';
import { pollInterval } from './interval.js';

export type Freshness = 'fresh' | 'stale' | 'expired';

const REMEMBERED_SECRETS = 8;
const LEASE_MARGIN = MINUTE;
/** Hosts whose clocks are a few minutes off still agree on the time to within this. */
const CLOCK_TOLERANCE = 12 * MINUTE;

/** Doubles with each failure, so that a short outage cannot use up the ten that pause a source. */
export const waitAfterFailure = (failures: number): number => Math.min(5 * MINUTE * 2 ** (failures - 1), 2 * HOUR);

/** Counted from the start of the minute, so that a daily cron job is never a few seconds early. */
export const pauseEnd = (failedAt: number, settings: Settings): number =>
  Math.floor(failedAt / MINUTE) * MINUTE + settings.pause_hours * HOUR;

export function lifetime(state: SourceState, succeededAt: number, settings: Settings) {
  const { seconds, reason } = pollInterval(state, succeededAt, settings);
  const expiry = succeededAt + seconds * SECOND;
  return {
    expires_at: iso(expiry),
    stale_until: iso(expiry + settings.stale_hours * HOUR),
    interval_seconds: seconds,
    interval_reason: reason,
  };
}

/** `null` for a source that has never succeeded. */
export function freshnessOf(state: SourceState, now: number): Freshness | null {
  if (state.expires_at === null) return null;
  if (isAhead(state.expires_at, now)) return 'fresh';
  return isAhead(state.stale_until, now) ? 'stale' : 'expired';
}

/** An attempt dated in the future: every wait counted from it is meaningless, and could last for years. */
const clockWentBack = (state: SourceState, now: number): boolean =>
  isAhead(state.fetched_at, now + CLOCK_TOLERANCE);

export const isPaused = (state: SourceState, now: number): boolean =>
  state.status === 'error' && isAhead(state.next_fetch_at, now) && !clockWentBack(state, now);

export const leaseEnd = (now: number, timeoutMs: number): number => now + timeoutMs + LEASE_MARGIN;

/** A lease that ends later than any we could have given was taken before the clock went back. */
const isLeased = (state: SourceState, now: number, timeoutMs: number): boolean =>
  isAhead(state.refresh_locked_until, now) &&
  !isAhead(state.refresh_locked_until, leaseEnd(now, timeoutMs) + LEASE_MARGIN);

/** When the source may next be fetched. A TTL ends a little early, so that cron never misses a beat. */
export function dueAt(state: SourceState): number {
  if (state.next_fetch_at === null) return 0;
  const afterSuccess = state.error_count === 0 && state.status !== 'error';
  return (
    Date.parse(state.next_fetch_at) -
    (afterSuccess ? Math.min(((state.interval_seconds ?? 0) * SECOND) / 10, MINUTE) : 0)
  );
}

/** A changed secret may be the repair, so it earns one try at once. Two that take turns do not earn one each time. */
const isNewSecret = ({ tried_secrets }: SourceState, secretHash: string | null): boolean =>
  secretHash !== null && tried_secrets !== '' && !tried_secrets.includes(secretHash);

export function withSecretTried(state: SourceState, secretHash: string | null): SourceState {
  if (secretHash === null || state.tried_secrets.includes(secretHash)) return state;
  const tried = [...state.tried_secrets.split(' ').filter(Boolean), secretHash];
  return { ...state, tried_secrets: tried.slice(-REMEMBERED_SECRETS).join(' ') };
}

/** Why the source must not be fetched now, or `null` if it may be. */
export function reasonToWait(
  state: SourceState,
  now: number,
  {
    force,
    timeoutMs,
    secretHash = null,
    leaseNow = now,
  }: { force: boolean; timeoutMs: number; secretHash?: string | null; leaseNow?: number },
): WaitReason | null {
  if (isLeased(state, leaseNow, timeoutMs)) return 'leased';
  if (clockWentBack(state, now)) return null;
  const earlyTry = isNewSecret(state, secretHash);
  if (isPaused(state, now) && !earlyTry) return 'paused';
  if (isAhead(state.retry_after, now)) return 'retry_after';
  if (force || earlyTry || dueAt(state) <= now) return null;
  return state.error_count > 0 ? 'backoff' : 'not_due';
}

/** One request a day goes without validators, against servers that answer 304 for ever. */
export const mayAskConditionally = (state: SourceState, now: number): boolean =>
  isAhead(state.full_fetch_at, now - DAY + MINUTE) && !clockWentBack(state, now);

/** No hold is longer than a day, so one that seems to be was made before the clock went back. */
export const isHostHeld = (until: string | null, now: number): boolean =>
  isAhead(until, now) && !isAhead(until, now + DAY + CLOCK_TOLERANCE);

export const hostHash = (url: string): string => fingerprint(authorityOf(url));
