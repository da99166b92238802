export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** UTC to the second: the one form of time in the database and the files. It sorts as text. */
export const iso = (ms: number): string => `${new Date(ms).toISOString().slice(0, 19)}Z`;

/** Whether a stored time is still to come. */
export const isAhead = (time: string | null, now: number): boolean => time !== null && Date.parse(time) > now;
