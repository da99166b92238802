import type { SourceKey, SourceState } from '../storage/rows/sources.js';
import type { TopicState } from './sync.js';

/** Whether the source's order is a judgement of its entries. `items/list-order.ts` decides where the user has not. */
export const isHotList = (source: Pick<SourceState, 'ranked' | 'looks_ranked'>): boolean =>
  source.ranked ?? source.looks_ranked;

export const hotListsOf = ({ sources }: TopicState): Set<SourceKey> =>
  new Set(sources.filter(isHotList).map((source) => source.source_id));
