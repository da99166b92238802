import type { Settings } from './settings.js';
import type { SourceState } from './source.js';
import { compareText } from './text.js';
import { DAY, iso } from './time.js';

/** Whatever was last seen before this is old enough to go. */
export const keepSince = (now: number, settings: Settings): string =>
  iso(Math.max(0, now - settings.keep_days * DAY));

/** A pushed source that sources.json does not list counts as removed once the pushes stop. */
export const isAbandoned = (state: SourceState, since: string): boolean =>
  !state.declared && state.removed_at === null && (state.fetched_at ?? '') < since;

export interface ArchiveFile {
  name: string;
  takenAt: string;
}

/** All but the newest `keep`. Files dated in the future came from a wrong clock, and must not hold every place. */
export function archivesToDelete<T extends ArchiveFile>(files: T[], keep: number, now: number): T[] {
  const limit = iso(now + 60_000);
  const order = ({ takenAt, name }: T): string => `${takenAt > limit ? 0 : 1}${takenAt}${name}`;
  return files.toSorted((a, b) => compareText(order(b), order(a))).slice(keep);
}
