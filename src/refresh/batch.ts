import { setImmediate as nextTurn } from 'node:timers/promises';
import { chunksBySize } from '../util/collections.js';

interface Waiting<Job, Result> {
  job: Job;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/**
 * Turns a function of many jobs into a function of one. Jobs that arrive close together run as one batch, of at
 * most `limit` in size. `run` gives a result for each job, in order.
 */
export function batched<Job, Result>(
  run: (jobs: Job[]) => Promise<Result[]>,
  limit: number,
  sizeOf: (job: Job) => number = () => 1,
): (job: Job) => Promise<Result> {
  const queue: Waiting<Job, Result>[] = [];

  async function drain(): Promise<void> {
    await nextTurn();
    const [batch = []] = chunksBySize(queue, limit, ({ job }) => sizeOf(job));
    try {
      const results = await run(batch.map(({ job }) => job));
      for (const [i, waiting] of queue.splice(0, batch.length).entries()) waiting.resolve(results[i] as Result);
    } catch (error) {
      for (const waiting of queue.splice(0)) waiting.reject(error);
    }
    // One more turn, because a new connection to the host's own server takes one to be accepted and one to be read.
    if (queue.length > 0) setImmediate(drain);
  }

  return (job) =>
    new Promise((resolve, reject) => {
      queue.push({ job, resolve, reject });
      if (queue.length === 1) void drain();
    });
}
