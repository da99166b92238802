import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Settings } from '../config/settings.js';
import type { Context } from '../context.js';
import type { Digest } from '../digests/types.js';
import type { ItemRef } from '../items/types.js';
import type { SourceKey } from '../sources/types.js';
import type { ReadTx } from '../storage/storage.js';
import { chunks } from '../util/collections.js';
import { isForgotten, keepSince, oldDigests, oldItemRanges } from './retention.js';

/** Small enough for one transaction to hold the lock and the event loop only briefly. */
const ITEMS_AT_ONCE = 200;

export interface Pruned {
  items: number;
  sources: number;
}

interface Expired {
  items: ItemRef[];
  /** Long-removed sources. */
  sources: Set<SourceKey>;
  digests: Digest[];
}

async function findExpired(tx: ReadTx, topicId: string, now: number, settings: Settings): Promise<Expired> {
  const since = keepSince(now, settings);
  const sources = await tx.sourcesOf(topicId);
  const forgotten = sources.filter((state) => isForgotten(state, since));
  return {
    items: await tx.itemsIn(sources.flatMap((state) => oldItemRanges(state, since, settings))),
    sources: new Set(forgotten.map((state) => state.source_id)),
    digests: oldDigests(await tx.digests(topicId), since, now, settings),
  };
}

/** Those of the long-removed sources that have come back since they were read. */
async function returnedAmong(tx: ReadTx, keys: Set<SourceKey>, since: string): Promise<Set<SourceKey>> {
  const states = [...(await tx.sources([...keys])).values()];
  return new Set(states.filter((state) => !isForgotten(state, since)).map((state) => state.source_id));
}

/** Deletes a topic's old items, long-removed sources and old digests, or with `dryRun` only counts the first two. */
export async function pruneTopic(context: Context, topicId: string, dryRun: boolean): Promise<Pruned> {
  const { storage } = context;
  const { settings } = context.configuration();
  const since = keepSince(context.now(), settings);
  const expired = await storage.read((tx) => findExpired(tx, topicId, context.now(), settings));
  if (dryRun) return { items: expired.items.length, sources: expired.sources.size };

  const lock = { topic: topicId };
  let items = 0;
  for (const refs of chunks(expired.items, ITEMS_AT_ONCE)) {
    const removedOnes = new Set(refs.map((ref) => ref.source_id).filter((key) => expired.sources.has(key)));
    items += await storage.write(lock, async (tx) => {
      const returned = await returnedAmong(tx, removedOnes, since);
      return tx.deleteItems(refs.filter((ref) => !returned.has(ref.source_id)));
    });
    await nextTurn();
  }
  return storage.write(lock, async (tx) => {
    await tx.deleteFormerEvents(topicId, since);
    await tx.deleteDigests(expired.digests);
    const returned = await returnedAmong(tx, expired.sources, since);
    return {
      items,
      sources: await tx.deleteEmptySources([...expired.sources].filter((key) => !returned.has(key))),
    };
  });
}
