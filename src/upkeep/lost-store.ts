import { join } from 'node:path';
import { topicPaths } from '../config/data-root.js';
import type { Context } from '../context.js';
import { archiveNames, authorOf } from '../exchange/archives.js';
import { shorten } from '../util/text.js';

/** Exports that the database knows nothing of are the only sign that it is not the one that wrote them. */
export async function lossWarnings(context: Context): Promise<string[]> {
  const wasExported = (id: string): boolean => {
    const { latest, archives } = topicPaths(context.root, id);
    const isOurs = (path: string): boolean => authorOf(path).is === 'store';
    return isOurs(latest) || archiveNames(archives).some((name) => isOurs(join(archives, name)));
  };
  // The files first: a topic is in the database before its first export.
  const exported = context.topics.ids().filter(wasExported);
  if (exported.length === 0) return [];
  const known = await context.storage.read((tx) => tx.topicIds());
  const lost = exported.filter((id) => !known.includes(id));
  if (lost.length === 0) return [];
  return [
    `The database has no record of ${shorten(lost.join(', '), 200)}, though ${context.root} has exports made from one. ` +
      'If store.sqlite was deleted or emptied, its items and digests are lost. To restore them, stop skrya-store, ' +
      'delete store.sqlite-wal and store.sqlite-shm, and copy a backup to store.sqlite.',
  ];
}
