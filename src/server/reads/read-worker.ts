// The reading thread. It has a store of its own on the same data root, and is given one job at a time.
import { parentPort, workerData } from 'node:worker_threads';
import { openStore } from '../../store/store.js';
import { messageOf, StoreError } from '../../util/errors.js';
import type { EventsAnswer, JobReply, Jobs } from './jobs.js';
import { jobsOn } from './jobs.js';

let jobs: Jobs | undefined;

async function run(name: keyof Jobs, values: unknown[]): Promise<JobReply> {
  try {
    jobs ??= jobsOn(await openStore({ dataRoot: workerData }));
    return { result: await Reflect.apply(jobs[name], undefined, values) };
  } catch (error) {
    return { code: error instanceof StoreError ? error.code : null, message: messageOf(error) };
  }
}

parentPort?.on('message', async ([name, values]: [keyof Jobs, unknown[]]) => {
  const reply = await run(name, values);
  const pieces = name === 'events' && 'result' in reply ? (reply.result as EventsAnswer).body : null;
  parentPort?.postMessage(
    reply,
    pieces?.map((piece) => piece.buffer),
  );
});
