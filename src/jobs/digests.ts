import { randomUUID } from 'node:crypto';
import {
  type CandidateRow,
  candidateItems,
  type DigestKey,
  itemsByEventId,
  otherDigests,
  saveDigest,
  storiesShown,
} from '../db/digests.js';
import { sourcesOf } from '../db/sources.js';
import { uniqueBy } from '../domain/collections.js';
import { type ConfigProblem, StoreError } from '../domain/errors.js';
import { type Event, isCurrent, toEvent } from '../domain/event.js';
import { candidatesSince, repeatScore, scoreStories } from '../domain/ranking.js';
import { isActive, PUSHED_TYPE, type SourceState } from '../domain/source.js';
import { groupStories, remember } from '../domain/stories.js';
import { shorten } from '../domain/text.js';
import { iso } from '../domain/time.js';
import type { Topic } from '../skrya/topic.js';
import type { Context } from './context.js';
import { reportOn } from './status.js';
import { readTopic, syncTopic } from './topic-state.js';

export type Scorer = (event: Event) => number | null | undefined | Promise<number | null | undefined>;

export interface RankOptions {
  /** 15 by default. */
  limit?: number;
  /** Your own base scores, by `event_id` or from a function. An event that you give none gets the default one. */
  scores?: Record<string, number> | Scorer;
  repeats?: 'demote' | 'skip';
  channel?: string;
  /** The digest being made. If it has been recorded before, it is ignored. */
  id?: string;
}

export interface RankedEvent extends Event {
  score: number;
  base_score: number;
  /** One of the last digests showed this story. */
  repeat: boolean;
  /** Its content has changed since it was shown. */
  updated: boolean;
  also_in: { source_id: string; event_id: string; url: string }[];
}

export interface RankResult {
  topic_id: string;
  events: RankedEvent[];
  /** How many stories there were before the limit. */
  total: number;
  /** The health report, as Markdown. */
  report: string;
  problems: ConfigProblem[];
}

export interface RecordResult {
  topic_id: string;
  channel: string;
  id: string;
  recorded_at: string;
  /** How many events the digest has. */
  recorded: number;
  /** A digest with this id was there already. */
  replaced: boolean;
}

type Offer = CandidateRow & { source: SourceState; weight: number; given: number | undefined };

const DEFAULT_LIMIT = 15;

const keyOf = (topic: Topic, { channel = 'default', id = '' }: { channel?: string; id?: string }): DigestKey => ({
  topic_id: topic.id,
  channel,
  digest_id: id,
});

/** Runs inside a transaction. */
function candidatesFor(context: Context, key: DigestKey, sources: SourceState[], now: number): Offer[] {
  const since = candidatesSince(otherDigests(context.db, key, 1)[0]?.recorded_at ?? null, now);
  return sources.filter(isActive).flatMap((source) => {
    const rows = candidateItems(
      context.db,
      source.source_id,
      isCurrent(source, now) ? source.generation : null,
      since,
    );
    const own = { source, weight: source.weight, pushed: source.type === PUSHED_TYPE, given: undefined };
    return uniqueBy(rows, (row) => row.event_id).map((row): Offer => Object.assign(row, own));
  });
}

async function applyScores(
  candidates: Offer[],
  scores: NonNullable<RankOptions['scores']>,
  topic: Topic,
): Promise<void> {
  for (const offer of candidates) {
    const score =
      typeof scores === 'function'
        ? await scores(toEvent(offer, offer.source, topic.language))
        : scores[offer.event_id];
    if (score !== null && score !== undefined && !Number.isFinite(score)) {
      throw new StoreError('invalid_input', `The score for ${offer.event_id} is not a finite number.`);
    }
    offer.given = score ?? undefined;
  }
}

export async function rank(context: Context, topic: Topic, options: RankOptions): Promise<RankResult> {
  const now = context.now();
  const key = keyOf(topic, options);
  const { candidates, shown, report, factor } = await readTopic(context, topic, (state) => ({
    candidates: candidatesFor(context, key, state.sources, now),
    shown: storiesShown(
      context.db,
      otherDigests(context.db, key, state.settings.repeat_window).map((it) => it.digest_seq),
    ),
    report: reportOn(state, now),
    factor: state.settings.repeat_factor,
  }));
  if (options.scores) await applyScores(candidates, options.scores, topic);

  const recall = remember(shown);
  const stories = scoreStories(groupStories(candidates), now)
    .map(({ lead, members, base }) => {
      const { repeat, updated } = recall(members);
      return { lead, members, base, repeat, updated, score: repeat ? repeatScore(base, factor) : base };
    })
    .filter(({ repeat }) => !(repeat && options.repeats === 'skip'))
    .sort((a, b) => b.score - a.score || Number(a.repeat) - Number(b.repeat));

  const events = stories
    .slice(0, options.limit ?? DEFAULT_LIMIT)
    .map(({ lead, members, base, score, repeat, updated }) => ({
      ...toEvent(lead, lead.source, topic.language),
      score,
      base_score: base,
      repeat,
      updated,
      also_in: members
        .filter((it) => it !== lead)
        .map(({ source, event_id, url }) => ({ source_id: source.id, event_id, url })),
    }));
  return { topic_id: topic.id, events, total: stories.length, report, problems: topic.problems };
}

const itemKey = (row: CandidateRow): string => `${row.source_id}\0${row.item_id}`;

/** The items behind the ids, each as it was when it had that id. Runs inside a transaction. */
function deliveredItems(
  context: Context,
  topic: Topic,
  eventIds: string[],
  candidates: CandidateRow[],
): CandidateRow[] {
  const offered = new Map(candidates.map((row) => [row.event_id, row]));
  const older = itemsByEventId(
    context.db,
    topic.id,
    eventIds.filter((id) => !offered.has(id)),
  );
  const items = eventIds.map((id) => offered.get(id) ?? older.find((row) => row.event_id === id));
  const unknown = eventIds.filter((_, i) => !items[i]);
  if (unknown.length === 0) return items.filter((row) => row !== undefined);
  throw new StoreError(
    'not_found',
    `No event ${shorten(unknown.join(', '), 200)} in ${topic.id}, so nothing was recorded.`,
  );
}

export async function record(
  context: Context,
  topic: Topic,
  eventIds: string[],
  options: { channel?: string; id?: string },
): Promise<RecordResult> {
  const { db } = context;
  const now = context.now();
  const key = keyOf(topic, { ...options, id: options.id ?? `${iso(now)}-${randomUUID().slice(0, 8)}` });
  await syncTopic(context, topic);
  return db.writeDurably(() => {
    const candidates = candidatesFor(context, key, sourcesOf(db, topic.id), now);
    const delivered = new Map(
      deliveredItems(context, topic, eventIds, candidates).map((row) => [itemKey(row), row]),
    );
    // Each story's other tellings are remembered too. They stay repeats however their headlines change later.
    const stories = groupStories(uniqueBy([...delivered.values(), ...candidates], itemKey))
      .map((members) => members.map((row) => ({ ...row, delivered: delivered.has(itemKey(row)) })))
      .filter((members) => members.some((member) => member.delivered));
    const saved = saveDigest(db, key, iso(now), stories);
    return { topic_id: topic.id, channel: key.channel, id: key.digest_id, recorded: delivered.size, ...saved };
  });
}
