import type { IngestFormat } from '../config/settings.js';
import type { Topic } from '../config/topic.js';
import { authorOf } from '../exchange/archives.js';
import { isActive } from '../sources/state.js';
import type { TopicState } from '../sources/sync.js';
import { freshnessOf } from '../sources/timing.js';

interface Tracked {
  topic: Topic;
  format: IngestFormat;
  seen: string;
  exported: string | null;
  /** Why the last export failed, if it did. */
  error?: unknown;
  /** These three are in `performance.now()` time, which a jump of the clock cannot disturb. */
  changedAt: number;
  dirtySince: number;
  restUntil: number;
}

/** Sources that fall due together finish close together, so a short lull means that the burst is over. */
const LULL_MS = 900;
const LONGEST_WAIT_MS = 15_000;
const MIN_REST_MS = 3000;
/** A topic of 1,000 sources always has one that has just changed. This keeps exporting to a thirtieth of the time. */
const REST_FACTOR = 30;

/** Skrya has written its own results, which the next export takes in. */
export const hasForeignFile = (topic: Topic): boolean => authorOf(topic.paths.latest).is === 'other';

/** Everything that shows in a topic's files. */
const outlineOf = ({ topic, sources, settings }: TopicState, now: number): string =>
  JSON.stringify([
    topic.language,
    hasForeignFile(topic),
    settings.ingest_format,
    sources
      .filter(isActive)
      .map((it) => [it.id, it.name, it.attempts, it.status, it.next_fetch_at, freshnessOf(it, now)]),
  ]);

/** Decides when the scheduler writes a topic's files: after changes, but not after each one. */
export class ExportTiming {
  private tracked = new Map<string, Tracked>();

  /** `states` are all the topics that can be exported. */
  observe(states: TopicState[], now: number): void {
    const at = performance.now();
    const entries = states.map((state): [string, Tracked] => {
      const { topic, settings } = state;
      const entry = this.tracked.get(topic.id) ?? {
        seen: '',
        exported: null,
        changedAt: at,
        dirtySince: at,
        restUntil: 0,
      };
      const seen = outlineOf(state, now);
      if (entry.seen === entry.exported) entry.dirtySince = at;
      if (entry.seen !== seen) entry.changedAt = at;
      return [topic.id, Object.assign(entry, { topic, format: settings.ingest_format, seen })];
    });
    this.tracked = new Map(entries);
  }

  /**
   * Calls `write` for each topic whose time has come, or with `all` for each that has changed.
   * It then throws for as long as the last export of any topic has failed.
   */
  async flush(all: boolean, write: (topic: Topic, format: IngestFormat) => Promise<void>): Promise<void> {
    for (const entry of [...this.tracked.values()].filter((it) => it.seen !== it.exported)) {
      const [began, seen] = [performance.now(), entry.seen];
      const settled = began - entry.changedAt >= LULL_MS || began - entry.dirtySince >= LONGEST_WAIT_MS;
      if (!all && !(settled && began >= entry.restUntil)) continue;
      entry.error = await write(entry.topic, entry.format).catch((error: unknown) => error);
      const written = entry.error === undefined;
      const ended = performance.now();
      if (written) entry.exported = seen;
      entry.dirtySince = ended;
      entry.restUntil = ended + Math.max(written ? MIN_REST_MS : LONGEST_WAIT_MS, REST_FACTOR * (ended - began));
    }
    for (const { error } of this.tracked.values()) if (error !== undefined) throw error;
  }
}
