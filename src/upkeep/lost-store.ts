import { join } from 'node:path';
import { topicPaths } from '../config/data-root.js';
import type { Context } from '../context/context.js';
import { archiveNames, authorOf } from '../exchange/archives.js';
import type { ExportState } from '../storage/rows/exchange.js';
import { shorten } from '../util/text.js';
import { DAY, isAhead, iso } from '../util/time.js';

/** For how long `check` goes on failing. A refresh nearly always comes before it, and ends the warning. */
const REPORTED_FOR = 7 * DAY;

/** Exports that the database knows nothing of are the only sign that it is not the one that wrote them. */
async function noteLosses(context: Context): Promise<void> {
  const wasExported = (id: string): boolean => {
    const { latest, archives } = topicPaths(context.root, id);
    const isOurs = (path: string): boolean => authorOf(path).is === 'store';
    return isOurs(latest) || archiveNames(archives).some((name) => isOurs(join(archives, name)));
  };
  // The files first: a topic is in the database before its first export.
  const exported = context.topics.ids().filter(wasExported);
  const known = exported.length > 0 ? await context.storage.read((tx) => tx.topicIds()) : [];
  for (const topic of exported.filter((id) => !known.includes(id))) {
    await context.storage.write({ topic }, async (tx) => {
      await tx.addTopic(topic);
      await tx.updateExportState(topic, { lost_at: iso(context.now()) });
    });
  }
}

async function describeLosses(context: Context, counts: (state: ExportState) => boolean): Promise<string[]> {
  const lost = await context.storage.read(async (tx) => {
    const ids: string[] = [];
    for (const id of await tx.topicIds()) {
      const state = await tx.exportState(id);
      if (state.lost_at !== null && counts(state)) ids.push(id);
    }
    return ids;
  });
  if (lost.length === 0) return [];
  return [
    `The database had no record of ${shorten(lost.join(', '), 200)}, though ${context.root} had exports made from one. ` +
      'If store.sqlite was deleted or emptied, its items and digests are lost. To restore them, stop skrya-store, ' +
      'delete store.sqlite-wal and store.sqlite-shm, and copy a backup to store.sqlite. If the store is moving to PostgreSQL, run "copy" first.',
  ];
}

/** What every command says, until the topics have been exported again. */
export async function lossWarnings(context: Context): Promise<string[]> {
  await noteLosses(context);
  return describeLosses(context, (state) => state.started_export === 0);
}

export const recentLosses = (context: Context): Promise<string[]> =>
  describeLosses(context, (state) => isAhead(state.lost_at, context.now() - REPORTED_FOR));
