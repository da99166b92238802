// When a delivery is due. Times of day are those on the wall clock of its time zone.
import type { DeliveryState } from '../storage/rows/deliveries.js';
import { offsetAt } from '../util/dates/zones.js';
import { DAY, HOUR, iso, MINUTE } from '../util/time.js';

export interface Schedule {
  /** Minutes after midnight, in order. None for a delivery that is sent only by hand. */
  minutes: number[];
  /** Sunday is 0. */
  weekdays: number[];
  /** The machine's if it is not given. */
  timeZone: string | undefined;
}

/** A time that passed just before a schedule was first seen still counts: cron may start us minutes after it. */
const GRACE = HOUR;

export function isTimeZone(name: string): boolean {
  try {
    return Number.isFinite(offsetAt(name, 0));
  } catch {
    return false;
  }
}

/** A stored time as the zone's clocks show it: `2026-05-17 07:25`. */
export function wallClock(time: string, timeZone: string): string {
  const moment = Date.parse(time);
  return iso(moment + offsetAt(timeZone, moment))
    .slice(0, 16)
    .replace('T', ' ');
}

/** Of a time that the clocks show twice, the first. One that they skip comes late by as much as they jumped. */
function momentOf(wall: number, timeZone: string | undefined): number {
  const before = wall - offsetAt(timeZone, wall - DAY);
  const after = wall - offsetAt(timeZone, wall + DAY);
  return [before, after].find((time) => time + offsetAt(timeZone, time) === wall) ?? before;
}

/** The schedule's first time after `time`, or `null` if it has none. */
export function nextTime({ minutes, weekdays, timeZone }: Schedule, time: number): number | null {
  const today = Math.floor((time + offsetAt(timeZone, time)) / DAY) * DAY;
  // From yesterday, whose last time a jump of the clocks may have moved past midnight.
  for (let day = today - DAY; day <= today + 7 * DAY; day += DAY) {
    if (!weekdays.includes(new Date(day).getUTCDay())) continue;
    const ahead = minutes.map((minute) => momentOf(day + minute * MINUTE, timeZone)).filter((it) => it > time);
    if (ahead.length > 0) return Math.min(...ahead);
  }
  return null;
}

export const scheduleKey = ({ minutes, weekdays, timeZone }: Schedule): string =>
  JSON.stringify([minutes, weekdays, timeZone]);

/** The time after which the schedule's times are still owed. A new or edited schedule owes none of its past. */
export function owedAfter(schedule: Schedule, state: DeliveryState | undefined, now: number): number {
  const handled = state ? Date.parse(state.handled_until) : 0;
  // A clock that was wrong by years must not silence the delivery until then.
  if (handled > now + DAY) return now - GRACE;
  return state?.schedule === scheduleKey(schedule) ? handled : Math.max(handled, now - GRACE);
}

/** It lies in the past if the delivery is due. However many times were missed, they are one. */
export const dueTime = (schedule: Schedule, state: DeliveryState | undefined, now: number): number | null =>
  nextTime(schedule, owedAfter(schedule, state, now));
