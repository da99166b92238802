// What is deleted cannot be brought back. So only a value that someone has written may shorten how long things are kept.

/** The settings that decide what is deleted. The last two keep digests. */
export const RETENTION_KEYS = [
  'keep_days',
  'keep_generations',
  'keep_archives',
  'keep_attempts',
  'repeat_window',
  'repeat_days',
] as const;

export type Retention = Partial<Record<(typeof RETENTION_KEYS)[number], number>>;

/** `settings`, with each retention setting at least as long as in `chosen`. */
export function keepingAtLeast<T extends Retention>(settings: T, chosen: Retention): T {
  const longer = RETENTION_KEYS.filter((key) => (chosen[key] ?? -1) > (settings[key] ?? -1));
  return { ...settings, ...Object.fromEntries(longer.map((key) => [key, chosen[key]])) };
}
