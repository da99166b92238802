// Reads a topic's candidates, and works out all that can be said of each story before it is scored.

import type { Rule } from '../config/rules-file.js';
import { readRules } from '../config/rules-file.js';
import type { Thread } from '../config/threads-file.js';
import { readThreads, threadMatcher } from '../config/threads-file.js';
import type { TopicState } from '../sources/sync.js';
import type { Item } from '../storage/rows/items.js';
import type { ReadTx } from '../storage/storage.js';
import { chunks } from '../util/collections.js';
import type { ConfigProblem } from '../util/errors.js';
import { QueryMatcher } from '../util/query/matcher.js';
import { parseQuery } from '../util/query/query.js';
import type { RecordOptions, SourcedItem } from './candidates.js';
import { candidatesOf, earlierDigests } from './candidates.js';
import type { Recollection } from './memory.js';
import { Memory } from './memory.js';
import { isInForce, ruleMatcher } from './rules/match-rules.js';
import type { Telling } from './stories/article.js';
import { vectorsFor } from './stories/load-vectors.js';
import { Stories } from './stories/stories.js';

/** An item without its longer texts, which would be most of the memory. */
export interface Candidate extends Omit<SourcedItem, 'description' | 'author' | 'categories'> {
  /** The rules that hit it. */
  rules: Rule[];
  threads: Thread[];
  /** Whether it matches the caller's `q`. */
  wanted: boolean;
  updated: boolean;
}

export interface Story extends Recollection {
  /** Without those that a rule mutes. */
  members: Telling<Candidate>[];
  boosts: Rule[];
  threads: Thread[];
}

export interface Gathered {
  stories: Story[];
  /** How many stories the rules left out. */
  muted: number;
  /** How many items were compared by words alone, for want of a vector. 0 with no model. */
  unembedded: number;
  matchOf: Stories<Candidate>['matchOf'];
  /** When the channel's last digest was recorded. */
  lastDigestAt: string | null;
  problems: ConfigProblem[];
}

const isMuted = ({ item }: Telling<Candidate>): boolean => item.rules.some((rule) => rule.action === 'mute');

const NONE: never[] = [];
/** Most items have none, and an empty list for each adds up. */
const orNone = <T>(list: T[]): T[] => (list.length > 0 ? list : NONE);

/** All items of a source share its one copy of the id. */
function withoutTexts({ description, author, categories, ...rest }: SourcedItem) {
  return { ...rest, source_id: rest.source.source_id };
}

function wordsMatcher(q: string | undefined): (item: Item) => boolean {
  if (q === undefined) return () => true;
  const matcher = new QueryMatcher<true>();
  matcher.add(parseQuery(q), true);
  return (item) => matcher.matches(item.title, item.description).size > 0;
}

/** `null` if at least half of its items are muted. */
function toStory(all: Telling<Candidate>[], memory: Memory): Story | null {
  const members = all.some(isMuted) ? all.filter((telling) => !isMuted(telling)) : all;
  if (members.length * 2 <= all.length) return null;
  const { repeat, last_shown_at } = memory.recall(all);
  const boosts = [...new Set(members.flatMap(({ item }) => item.rules))];
  const threads = [...new Set(members.flatMap(({ item }) => item.threads))];
  return { members, boosts, threads, repeat, last_shown_at, updated: members.some(({ item }) => item.updated) };
}

export async function gather(
  tx: ReadTx,
  state: TopicState,
  options: RecordOptions & { q?: string },
  now: number,
): Promise<Gathered> {
  const { topic, sources, settings } = state;
  const digests = await earlierDigests(tx, topic.id, options);
  const stories = new Stories<Candidate>(settings.merge_similar, await tx.declaredItems(topic.id));
  const memory = await Memory.load(tx, stories, digests, state, now);
  const { entries: rules, problems } = readRules(topic, sources);
  const rulesHitting = ruleMatcher(rules.filter((rule) => isInForce(rule, now)));
  const threads = readThreads(topic);
  const threadsOf = threadMatcher(threads.entries);
  const isWanted = wordsMatcher(options.q);

  for await (const item of candidatesOf(tx, sources, digests[0], now)) {
    const { source } = item;
    const candidate = {
      ...withoutTexts(item),
      rules: orNone(rulesHitting(item, source)),
      threads: orNone(threadsOf(item)),
      wanted: isWanted(item),
      updated: memory.isUpdated(item),
    };
    stories.add(candidate, item.description, source);
  }

  const vectors = await vectorsFor(tx, settings, stories);
  const groups = stories.group(vectors);
  const judged = groups.map((group) => toStory(group, memory));
  return {
    stories: judged.filter((story) => story !== null),
    muted: groups.filter((group, i) => judged[i] === null && group.some(({ item }) => item.wanted)).length,
    unembedded: vectors ? groups.flat().filter(({ item }) => !vectors.byHash.has(item.content_hash)).length : 0,
    matchOf: stories.matchOf.bind(stories),
    lastDigestAt: digests[0]?.recorded_at ?? null,
    problems: [...problems, ...threads.problems],
  };
}

/** `tx` is the transaction that gathered them. */
export async function descriptionsOf(tx: ReadTx, candidates: Candidate[]): Promise<Map<Candidate, string>> {
  const descriptions = new Map<Candidate, string>();
  for (const some of chunks(candidates, 1000)) {
    const items = await tx.items(some);
    for (const [i, candidate] of some.entries()) descriptions.set(candidate, items[i]?.description ?? '');
  }
  return descriptions;
}
