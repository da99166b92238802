// What a recorded entry keeps besides its items, so that it can be shown again as it was.

import { readRules } from '../config/rules-file.js';
import type { Topic } from '../config/topic.js';
import type { Context } from '../context/context.js';
import type { TopicState } from '../sources/sync.js';
import type { DigestItem } from '../storage/rows/digests.js';
import type { SourceState } from '../storage/rows/sources.js';
import { uniqueBy } from '../util/collections.js';
import type { RecordOptions, SourcedItem } from './candidates.js';
import { includesAmong } from './gather.js';
import { rank } from './rank.js';
import { placingRule } from './rules/judge.js';
import { isInForce, ruleMatcher } from './rules/match-rules.js';
import { tellingOf } from './stories/article.js';
import type { RankedEvent } from './types.js';

export type EntryDetails = Pick<RankedEvent, 'section' | 'outlet_names' | 'related' | 'updated'>;

/** Whoever records by id chose among the best. */
const MOST_RANKED = 300;

function outletNames(items: (DigestItem | SourcedItem)[], sources: SourceState[]): string[] {
  const sourceOf = (item: { source_id: string }) => sources.find((it) => it.source_id === item.source_id);
  const tellings = items.map((item) => tellingOf(item, sourceOf(item), true));
  return uniqueBy(tellings, ({ outlet }) => outlet).flatMap(({ outletName }) => outletName || []);
}

/** The details in today's ranking, under the `event_id` of each item of each story. */
export async function rankedDetails(
  context: Context,
  topic: Topic,
  options: RecordOptions,
): Promise<Map<string, EntryDetails>> {
  const { events } = await rank(context, topic, { ...options, limit: MOST_RANKED });
  return new Map(events.flatMap((event) => [event, ...event.also_in].map(({ event_id }) => [event_id, event])));
}

/** Gives the details of a story that no ranking describes, as far as its own items tell them. */
export function detailsFinder(
  { topic, sources }: TopicState,
  now: number,
): (story: SourcedItem[]) => EntryDetails {
  const includes = includesAmong(readRules(topic, sources).entries).filter((rule) => isInForce(rule, now));
  const rulesHitting = ruleMatcher(includes);
  return (story) => {
    const members = story.map((item) => ({ item: { ...item, rules: rulesHitting(item, item.source) } }));
    return {
      section: placingRule(members, includes)?.section ?? null,
      outlet_names: outletNames(story, sources),
      related: [],
      updated: false,
    };
  };
}

/** `story` starts with its lead. Older formats kept no details. */
export function recordedDetails(story: DigestItem[], sources: SourceState[]): EntryDetails {
  const stored = story[0]?.details;
  if (stored) return JSON.parse(stored);
  return { section: null, outlet_names: outletNames(story, sources), related: [], updated: false };
}
