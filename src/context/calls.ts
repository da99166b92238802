import { explainFileError, StoreError } from '../util/errors.js';

type Method = (...args: never[]) => Promise<unknown>;

/** Keeps count of the calls under way, so that closing can wait for them. */
export class Calls {
  private readonly running = new Set<Promise<unknown>>();
  private closed = false;

  /** `around` runs before each call, and again after one that succeeds. */
  constructor(private readonly around: () => Promise<void>) {}

  /** The same methods, each of which is counted, never throws but rejects, and refuses once closed. */
  track<Methods extends Record<keyof Methods, Method>>(methods: Methods): Methods {
    const tracked = Object.entries<Method>(methods).map(([name, method]) => [
      name,
      (...args: never[]) => this.run(async () => method(...args)),
    ]);
    return Object.fromEntries(tracked);
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.allSettled(this.running);
  }

  private async between(work: () => Promise<unknown>): Promise<unknown> {
    await this.around();
    const result = await work();
    // The call has done its work. Whatever fails here is for the next one to report.
    await this.around().catch(() => {});
    return result;
  }

  private async run(work: () => Promise<unknown>): Promise<unknown> {
    if (this.closed) throw new StoreError('aborted', 'The store is closed.');
    const call = this.between(work);
    this.running.add(call);
    try {
      return await call;
    } catch (error) {
      throw explainFileError(error);
    } finally {
      this.running.delete(call);
    }
  }
}
