import type { Storage } from '../storage/storage.js';
import { codeOf, explainFileError, messageOf } from '../util/errors.js';
import { callListener } from '../util/listeners.js';

export type Step = 'plan' | 'fetch' | 'export' | 'notify' | 'deliver' | 'prune';

/** What is going wrong in the scheduler, by the step at which it does. Only a success of that step clears it. */
export class Faults {
  private readonly messages = new Map<Step, string>();

  constructor(
    private readonly storage: Pick<Storage, 'usable'>,
    private readonly onError: ((error: Error) => void) | undefined,
  ) {}

  get none(): boolean {
    return this.messages.size === 0;
  }

  has(step: Step): boolean {
    return this.messages.has(step);
  }

  /** Never rejects. The same fault is reported once, not once a second. */
  async guard(step: Step, work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
      this.messages.delete(step);
    } catch (thrown) {
      const error = explainFileError(thrown);
      const message = messageOf(error);
      const isNews = ![...this.messages.values()].includes(message) && codeOf(error) !== 'aborted';
      if (isNews) callListener(this.onError, error instanceof Error ? error : new Error(message));
      // Every tick plans, and so finds out at once when a database that was away is back.
      this.messages.set(this.storage.usable ? step : 'plan', message);
    }
  }
}
