import { setImmediate as nextTurn } from 'node:timers/promises';
import pLimit from 'p-limit';

/** A server accepts only one waiting connection in each turn of the event loop. An idle turn costs microseconds. */
const TURNS_FOR_OTHERS = 10;

/** For the whole process, as the event loop is. */
const oneAtATime = pLimit(1);

/** Goes before a long stretch of work. Callers go on in separate turns, so that their stretches do not add up. */
export const letOthersRun = (): Promise<void> =>
  oneAtATime(async () => {
    for (let turn = 0; turn < TURNS_FOR_OTHERS; turn++) await nextTurn();
  });
