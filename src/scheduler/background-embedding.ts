import type { EmbeddingSettings } from '../config/embeddings.js';
import type { Context } from '../context/context.js';
import { type LinkedAbort, linkedAbort } from '../util/abort.js';
import { callListener } from '../util/listeners.js';
import { MINUTE } from '../util/time.js';

const AFTER_A_WARNING_MS = MINUTE;
/** A text can also begin to wait with no change to any item, as when its source is enabled. */
const LOOK_ANYWAY_MS = 10 * MINUTE;

/** Embeds beside the fetching, one run at a time. While it exists, a refresh or a push leaves that to it. */
export class BackgroundEmbedding {
  private settings: EmbeddingSettings | undefined;
  private running: { done: Promise<void>; abort: LinkedAbort } | null = null;
  /** Of the latest run with these settings. */
  private last: { change: number; endedAt: number; warning: string | undefined; failed: boolean } | null = null;

  constructor(
    private readonly context: Context,
    private readonly signal: AbortSignal,
    private readonly onWarning: ((message: string) => void) | undefined,
  ) {
    context.embedding.unlimitedRuns++;
  }

  use(settings: EmbeddingSettings | undefined): void {
    if (JSON.stringify(settings) === JSON.stringify(this.settings)) return;
    this.running?.abort.controller.abort();
    this.settings = settings;
    this.last = null;
  }

  /** Starts a run, unless one is under way. */
  start(): void {
    if (!this.settings || this.running || this.signal.aborted) return;
    const abort = linkedAbort(this.signal);
    // A database that cannot be read is for the planning step to report.
    const done = this.runIfDue(this.settings, abort.controller.signal)
      .catch(() => {})
      .finally(() => {
        abort.release();
        this.running = null;
      });
    this.running = { done, abort };
  }

  /** Resolves to whether there is a model, once all that is due has been embedded. */
  async finish(): Promise<boolean> {
    await this.running?.done;
    this.start();
    await this.running?.done;
    return this.settings !== undefined;
  }

  /** After the signal has fired. */
  async close(): Promise<void> {
    this.context.embedding.unlimitedRuns--;
    await this.running?.done;
  }

  private isDue(change: number): boolean {
    if (!this.last) return true;
    const rested = Math.abs(this.context.now() - this.last.endedAt);
    if (change !== this.last.change && !this.last.failed) return true;
    return rested >= (this.last.warning ? AFTER_A_WARNING_MS : LOOK_ANYWAY_MS);
  }

  private async runIfDue(settings: EmbeddingSettings, signal: AbortSignal): Promise<void> {
    const change = await this.context.storage.read((tx) => tx.lastChange());
    if (!this.isDue(change)) return;
    const { tryEmbedding } = await import('../embeddings/embed.js');
    const { warnings, failed } = await tryEmbedding(this.context, settings, { signal });
    const [warning] = warnings;
    if (signal.aborted) return;
    if (warning && warning !== this.last?.warning) callListener(this.onWarning, warning);
    this.last = { change, endedAt: this.context.now(), warning, failed };
  }
}
