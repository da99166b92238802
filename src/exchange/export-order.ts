// Exports are numbered in the order of their snapshots, so that a slow one cannot replace a newer one's files.

import { setTimeout as sleep } from 'node:timers/promises';
import type { ExportState } from '../storage/rows/exchange.js';
import type { ReadTx, Storage } from '../storage/storage.js';

const MOST_WAIT_MS = 2000;

async function takeNumber(storage: Storage, topicId: string): Promise<number> {
  return storage.write({ topic: topicId }, async (tx) => {
    const started_export = (await tx.exportState(topicId)).started_export + 1;
    await tx.updateExportState(topicId, { started_export });
    return started_export;
  });
}

/** Runs `work` on a snapshot that is newer than that of any export with a lower `started_export`. */
export async function inNumberedSnapshot<T>(
  storage: Storage,
  topicId: string,
  work: (tx: ReadTx, state: ExportState) => Promise<T>,
): Promise<T> {
  for (let tries = 1; ; tries++) {
    const number = await takeNumber(storage, topicId);
    const done = await storage.read(async (tx) => {
      const state = await tx.exportState(topicId);
      return state.started_export === number ? { result: await work(tx, state) } : null;
    });
    if (done) return done.result;
    // Another export took a number in between, and could have the older snapshot.
    await sleep(Math.random() * Math.min(5 * 2 ** tries, MOST_WAIT_MS));
  }
}

export async function isSuperseded(tx: ReadTx, topicId: string, number: number): Promise<boolean> {
  return (await tx.exportState(topicId)).published_export > number;
}

/** Runs `putInPlace` under the topic's lock, unless a newer export has been there. It returns what to remember. */
export async function publishInOrder(
  storage: Storage,
  topicId: string,
  number: number,
  putInPlace: (state: ExportState) => Partial<ExportState>,
): Promise<void> {
  const lock = { topic: topicId };
  // The number is committed before any file moves. A crash in between then lets no older export in.
  await storage.write(lock, async (tx) => {
    if (!(await isSuperseded(tx, topicId, number)))
      await tx.updateExportState(topicId, { published_export: number });
  });
  await storage.write(lock, async (tx) => {
    const state = await tx.exportState(topicId);
    if (state.published_export === number) await tx.updateExportState(topicId, putInPlace(state));
  });
}
