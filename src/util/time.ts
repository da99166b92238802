export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** A length of time as people type it: `7d`, `36 hours`. */
export const SPAN = /^(\d{1,5}) ?(h|d|w)(?:ours?|ays?|eeks?)?$/i;

/** UTC to the second: the one form of time in the database and the files. It sorts as text. */
export const iso = (ms: number): string => `${new Date(ms).toISOString().slice(0, 19)}Z`;

const EARLIEST = Date.parse('0001-01-01T00:00:00Z');
const LATEST = Date.parse('9999-12-31T23:59:59Z');

/** The nearest time whose year has four digits, as `iso` needs. */
export const withinYears = (ms: number): number => Math.min(Math.max(ms, EARLIEST), LATEST);

/** Whether a stored time is still to come. */
export const isAhead = (time: string | null, now: number): boolean => time !== null && Date.parse(time) > now;
