import { setImmediate as nextTurn } from 'node:timers/promises';

/** A server accepts only one waiting connection in each turn of the event loop. An idle turn costs microseconds. */
const TURNS_FOR_OTHERS = 10;

/** Goes between two long stretches of work, so that what has queued up behind the first need not wait for both. */
export async function letOthersRun(): Promise<void> {
  for (let turn = 0; turn < TURNS_FOR_OTHERS; turn++) await nextTurn();
}
