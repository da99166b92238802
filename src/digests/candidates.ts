import { isCurrent } from '../items/event.js';
import type { Item } from '../items/types.js';
import { isActive, PUSHED_TYPE } from '../sources/state.js';
import type { SourceState } from '../sources/types.js';
import type { ReadTx } from '../storage/storage.js';
import { uniqueBy } from '../util/collections.js';
import { candidatesSince } from './score.js';
import type { Digest } from './types.js';

export interface RecordOptions {
  /** Whose memory of past digests to use. `default` if left out. */
  channel?: string;
  /** The digest's own id. Ranking ignores a recorded digest with this id, and recording replaces it. */
  id?: string;
}

export type Offer = Item & { source: SourceState; weight: number; pushed: boolean; given: number | undefined };

export const DEFAULT_CHANNEL = 'default';

/** The channel's digests but for the one being made, newest first. */
export async function earlierDigests(tx: ReadTx, topicId: string, options: RecordOptions): Promise<Digest[]> {
  const { channel = DEFAULT_CHANNEL, id } = options;
  return (await tx.digests(topicId)).filter((digest) => digest.channel === channel && digest.digest_id !== id);
}

export async function candidatesFor(
  tx: ReadTx,
  sources: SourceState[],
  last: Digest | undefined,
  now: number,
): Promise<Offer[]> {
  const active = new Map(sources.filter(isActive).map((state) => [state.source_id, state]));
  const wanted = [...active.values()].map((state) => ({
    source_id: state.source_id,
    generation: isCurrent(state, now) ? state.generation : null,
  }));
  const items = await tx.recentItems(wanted, candidatesSince(last?.recorded_at ?? null, now));
  return uniqueBy(items, (item) => item.event_id).map((item) => {
    const source = active.get(item.source_id) as SourceState;
    return Object.assign(item, {
      source,
      weight: source.weight,
      pushed: source.type === PUSHED_TYPE,
      given: undefined,
    });
  });
}
