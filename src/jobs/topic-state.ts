// Joins what a topic's files say with what the database holds.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { changeSources, liveTopicIds, storedSources } from '../db/sources.js';
import { uniqueBy } from '../domain/collections.js';
import { type ConfigProblem, describeProblem, StoreError } from '../domain/errors.js';
import { reconcile, removed } from '../domain/reconcile.js';
import type { Settings } from '../domain/settings.js';
import type { SourceState } from '../domain/source.js';
import { shorten } from '../domain/text.js';
import { readSeeds } from '../skrya/health-file.js';
import type { Topic } from '../skrya/topic.js';
import type { Context } from './context.js';

export interface TopicState {
  topic: Topic;
  /** In the order of sources.json. Disabled and removed ones are among them. */
  sources: SourceState[];
  settings: Settings;
}

class UnreadableTopic extends StoreError {
  constructor(readonly problem: ConfigProblem) {
    super('config', describeProblem(problem));
  }
}

function reconciled(
  context: Context,
  topic: Topic,
  stored: SourceState[] | null,
  settings: Settings,
): SourceState[] {
  if (topic.unreadable) throw new UnreadableTopic(topic.unreadable);
  // A file that has vanished is far more likely an accident than a wish to remove every source.
  if (!topic.hasSourcesFile && stored?.some((state) => state.declared && state.removed_at === null)) {
    const message = 'is missing. Put it back or, to remove every source, write {"sources": []}';
    throw new UnreadableTopic({ file: topic.paths.sources, source: null, field: null, message });
  }
  const seeds = stored === null ? readSeeds(topic.paths.health) : new Map();
  return reconcile(topic, stored ?? [], seeds, context.now(), settings);
}

/**
 * Runs `read` on the topic as it would be after a sync, in one read transaction. Nothing is written, so this works
 * while another process writes.
 */
export function readTopic<T>(context: Context, topic: Topic, read: (state: TopicState) => T): Promise<T> {
  const { settings } = context.configuration();
  return context.db.read(() => {
    const sources = reconciled(context, topic, storedSources(context.db, topic.id), settings);
    return read({ topic, sources, settings });
  });
}

/** Applies the topic's files to the database. `adjust` may change sources further, in the same transaction. */
export async function writeTopic(
  context: Context,
  topicId: string,
  { adjust, patienceMs }: { adjust?: (sources: SourceState[]) => SourceState[]; patienceMs?: number } = {},
): Promise<TopicState> {
  const { settings } = context.configuration();
  let topic = context.topics.load(topicId);
  let before: SourceState[] = [];
  const change = (stored: SourceState[] | null): SourceState[] => {
    // Read again under the lock, or a slow process could put an older file's contents over a newer one's.
    topic = context.topics.load(topicId);
    before = stored ?? [];
    const sources = reconciled(context, topic, stored, settings);
    return adjust ? adjust(sources) : sources;
  };
  const sources = await changeSources(context.db, topicId, change, patienceMs);
  const troubled = new Map(before.filter(({ status }) => status !== 'ok').map((state) => [state.id, state]));
  for (const state of sources) context.announce(troubled.get(state.id) ?? state, state);
  return { topic, sources, settings };
}

/** As `writeTopic`, but takes the write lock only when there is something to write. */
export async function syncTopic(context: Context, topic: Topic, patienceMs?: number): Promise<TopicState> {
  const { settings } = context.configuration();
  const unchanged = await context.db.read(() => {
    const stored = storedSources(context.db, topic.id);
    if (stored === null && !topic.unreadable) return null;
    const known = new Set(stored);
    const sources = reconciled(context, topic, stored, settings);
    return sources.every((state) => known.has(state)) ? sources : null;
  });
  return unchanged ? { topic, sources: unchanged, settings } : writeTopic(context, topic.id, { patienceMs });
}

/** Deleting a topic's folder removes its sources. Their data is kept as long as any removed source's. */
export async function syncVanishedTopics(context: Context): Promise<void> {
  const live = await liveTopicIds(context.db);
  const present = new Set(context.topics.ids());
  for (const id of live.filter((it) => !present.has(it))) {
    await changeSources(context.db, id, (stored) => (stored ?? []).map((state) => removed(state, context.now())));
  }
}

/** The named topics, or all of them. */
export function selectTopics(context: Context, references: string[] = []): Topic[] {
  if (references.length === 0) return context.topics.ids().map((id) => context.topics.load(id));
  return uniqueBy(
    references.map((reference) => context.topics.require(reference)),
    ({ id }) => id,
  );
}

/** Does `work` for each topic. One whose files cannot be read becomes a problem, and stops no other. */
export async function forEachTopic<T>(
  context: Context,
  topics: Topic[],
  work: (topic: Topic) => Promise<T>,
): Promise<{ done: T[]; problems: ConfigProblem[] }> {
  const done: T[] = [];
  const problems = [context.configuration().problems];
  for (const topic of topics) {
    try {
      // With 1,000 sources, reading the files, the rows and what follows each take tens of milliseconds.
      await nextTurn();
      done.push(await work(topic));
      await nextTurn();
      problems.push(topic.problems);
    } catch (error) {
      if (!(error instanceof UnreadableTopic)) throw error;
      problems.push([error.problem]);
    }
  }
  return { done, problems: problems.flat() };
}

export const unknownSource = (topicId: string, id: string): StoreError =>
  new StoreError('not_found', `No source "${shorten(id, 80)}" in ${topicId}. "status" lists the sources.`);

export function requireSource(sources: SourceState[], topicId: string, id: string): SourceState {
  const source = sources.find((state) => state.id === id);
  if (!source) throw unknownSource(topicId, id);
  return source;
}
