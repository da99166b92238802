import pLimit from 'p-limit';
import type { Context } from '../context.js';
import { updateExports } from '../exchange/export.js';
import { prune } from '../upkeep/prune.js';
import { callListener } from '../util/listeners.js';
import { HOUR, MINUTE } from '../util/time.js';
import { ExportTiming } from './export-timing.js';
import type { Faults } from './faults.js';

/** Exports and prunes, beside the fetching and one round at a time. */
export class Housekeeping {
  readonly exports = new ExportTiming();
  private readonly oneAtATime = pLimit(1);
  private prunedAt = 0;

  constructor(
    private readonly context: Context,
    private readonly faults: Faults,
    private readonly signal: AbortSignal,
    private readonly onWarning: ((message: string) => void) | undefined,
  ) {}

  /** Starts a round, unless one is under way. */
  start(): void {
    if (this.oneAtATime.activeCount + this.oneAtATime.pendingCount === 0)
      void this.oneAtATime(() => this.round(false));
  }

  /** Exports whatever has changed, without waiting for a lull. */
  finish(): Promise<void> {
    return this.oneAtATime(() => this.round(true));
  }

  private async round(all: boolean): Promise<void> {
    await this.faults.guard('export', () =>
      this.exports.flush(all, async (topic) => this.warn(await updateExports(this.context, topic))),
    );
    if (!this.isTimeToPrune()) return;
    this.prunedAt = this.context.now();
    await this.faults.guard('prune', async () => this.warn((await prune(this.context, {})).warnings));
  }

  private warn(warnings: string[]): void {
    for (const warning of warnings) callListener(this.onWarning, warning);
  }

  private isTimeToPrune(): boolean {
    if (this.signal.aborted || this.faults.has('plan')) return false;
    const interval = this.faults.has('prune') ? MINUTE : HOUR;
    return Math.abs(this.context.now() - this.prunedAt) >= interval;
  }
}
