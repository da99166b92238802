import type { Topic } from '../config/topic.js';
import type { Context } from '../context/context.js';
import { exportInputs, staleFiles } from '../exchange/export-inputs.js';
import type { TopicState } from '../sources/sync.js';

interface Tracked {
  topic: Topic;
  /** What its files would be made from, as last seen. */
  seen: string;
  stale: boolean;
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

/** Decides when the scheduler writes a topic's files: after changes, but not after each one. */
export class ExportTiming {
  private tracked = new Map<string, Tracked>();

  /** `states` are all the topics that can be exported. */
  async observe(context: Context, states: TopicState[]): Promise<void> {
    const tracked = new Map<string, Tracked>();
    for (const state of states) {
      const { topic, settings } = state;
      const { inputs, written } = await context.storage.read(async (tx) => ({
        inputs: await exportInputs(tx, state, settings.ingest_format, context.now()),
        written: await tx.exportState(topic.id),
      }));
      const at = performance.now();
      const entry = this.tracked.get(topic.id) ?? {
        seen: '',
        stale: false,
        changedAt: at,
        dirtySince: at,
        restUntil: 0,
      };
      const seen = JSON.stringify(inputs);
      if (!entry.stale) entry.dirtySince = at;
      if (entry.seen !== seen) entry.changedAt = at;
      const stale = Object.values(staleFiles(topic, inputs, written)).includes(true);
      // Another process has written the files, so our failure to is over.
      tracked.set(topic.id, Object.assign(entry, { topic, seen, stale }, stale ? {} : { error: undefined }));
    }
    this.tracked = tracked;
  }

  /**
   * Calls `write` for each topic whose time has come, or with `all` for each that has changed.
   * It then throws for as long as the last export of any topic has failed.
   */
  async flush(all: boolean, write: (topic: Topic) => Promise<void>): Promise<void> {
    for (const entry of [...this.tracked.values()].filter((it) => it.stale)) {
      const [began, seen] = [performance.now(), entry.seen];
      const settled = began - entry.changedAt >= LULL_MS || began - entry.dirtySince >= LONGEST_WAIT_MS;
      if (!all && !(settled && began >= entry.restUntil)) continue;
      entry.error = await write(entry.topic).catch((error: unknown) => error);
      const written = entry.error === undefined;
      const ended = performance.now();
      if (written && entry.seen === seen) entry.stale = false;
      entry.dirtySince = ended;
      entry.restUntil = ended + Math.max(written ? MIN_REST_MS : LONGEST_WAIT_MS, REST_FACTOR * (ended - began));
    }
    for (const { error } of this.tracked.values()) if (error !== undefined) throw error;
  }
}
