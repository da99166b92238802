import { setMaxListeners } from 'node:events';
import type { Database } from '../db/database.js';
import { type ConfigProblem, StoreError } from '../domain/errors.js';
import type { Settings } from '../domain/settings.js';
import type { SourceState } from '../domain/source.js';
import { loadSettings } from '../skrya/settings-file.js';
import { TopicFiles } from '../skrya/topic-files.js';
import type { StoreOptions } from './options.js';
import { ParserThread } from './parser-thread.js';
import { Slots } from './slots.js';

/** Calls a listener of the embedding program, whose mistakes are not the store's to fail on. */
export function notify<T>(listener: ((value: T) => unknown) | undefined, value: T): void {
  try {
    Promise.resolve(listener?.(value)).catch(() => {});
  } catch {}
}

/** A controller that also fires when any of `signals` does. `release` detaches it from them. */
export function linkedAbort(...signals: (AbortSignal | undefined)[]): {
  controller: AbortController;
  release(): void;
} {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const abort = (): void =>
    controller.abort(new StoreError('aborted', 'Stopped before it was done. No source was blamed.'));
  for (const signal of signals) {
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
  }
  const release = (): void => {
    for (const signal of signals) signal?.removeEventListener('abort', abort);
  };
  return { controller, release };
}

/** What all jobs of one open store share. */
export class Context {
  readonly topics: TopicFiles;
  readonly parser = new ParserThread();
  readonly slots = new Slots();
  /** Fires when the store closes, or the embedding program's signal does. */
  readonly stop: ReturnType<typeof linkedAbort>;

  constructor(
    readonly root: string,
    readonly db: Database,
    readonly options: StoreOptions,
  ) {
    this.topics = new TopicFiles(root);
    this.stop = linkedAbort(options.signal);
  }

  readonly now = (): number => Number(this.options.clock?.() ?? Date.now());

  /** Read afresh each time, so that a long-running program sees edits to store.json. */
  configuration(): { settings: Settings; problems: ConfigProblem[] } {
    return loadSettings(this.root, this.options.settings);
  }

  announce(before: Pick<SourceState, 'status'>, after: SourceState): void {
    if (before.status === after.status) return;
    const { topic_id, id: source_id, name, status: to, last_error: error } = after;
    notify(this.options.onStatusChange, { topic_id, source_id, name, from: before.status, to, error });
  }
}
