import { chunksBySize } from '../util/collections.js';
import { letOthersRun } from '../util/event-loop.js';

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
    await letOthersRun();
    const [batch = []] = chunksBySize(queue, limit, ({ job }) => sizeOf(job));
    try {
      const results = await run(batch.map(({ job }) => job));
      for (const [i, waiting] of queue.splice(0, batch.length).entries()) waiting.resolve(results[i] as Result);
    } catch (error) {
      for (const waiting of queue.splice(0)) waiting.reject(error);
    }
    if (queue.length > 0) void drain();
  }

  return (job) =>
    new Promise((resolve, reject) => {
      queue.push({ job, resolve, reject });
      if (queue.length === 1) void drain();
    });
}
