// The start and end of a period, as people give them in `since` and `until`.
import { StoreError } from '../errors.js';
import { shorten } from '../text.js';
import { DAY, HOUR, iso, SPAN, withinYears } from '../time.js';

const SPAN_UNITS: Record<string, number> = { h: HOUR, d: DAY, w: 7 * DAY };

/** A span counts back from `from`. `name` is the option's, for the error. */
export function boundOf(
  name: string,
  text: string,
  readDate: (text: string) => string | null,
  from: number,
): string {
  const [, count, unit = ''] = SPAN.exec(text) ?? [];
  const time = count
    ? iso(withinYears(from - Number(count) * (SPAN_UNITS[unit.toLowerCase()] ?? 0)))
    : readDate(text);
  if (time) return time;
  throw new StoreError(
    'invalid_input',
    `${name}: "${shorten(text, 40)}" is not a date or a span, or is ambiguous. Write it as 7d, 36h or 2026-05-17.`,
  );
}
