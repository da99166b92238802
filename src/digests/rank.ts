import type { Topic } from '../config/topic.js';
import type { Context } from '../context.js';
import { reportOn } from '../health/status.js';
import { type StoreEvent, toEvent } from '../items/event.js';
import { readTopic } from '../sources/sync.js';
import { type ConfigProblem, StoreError } from '../util/errors.js';
import type { Offer, RecordOptions } from './candidates.js';
import { candidatesFor, earlierDigests } from './candidates.js';
import { repeatScore, scoreStories } from './score.js';
import { groupStories, remember, shownStories } from './stories.js';

export type Scorer = (event: StoreEvent) => number | null | undefined | Promise<number | null | undefined>;

export interface RankOptions extends RecordOptions {
  /** 15 by default. */
  limit?: number;
  /** Your own base scores, by `event_id` or from a function. An event that you give none gets the default one. */
  scores?: Readonly<Record<string, number | null>> | ReadonlyMap<string, number | null> | Scorer;
  repeats?: 'demote' | 'skip';
}

type Scores = Record<string, number | null> | Scorer;

export interface RankedEvent extends StoreEvent {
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

const DEFAULT_LIMIT = 15;

async function applyScores(candidates: Offer[], scores: Scores, topic: Topic): Promise<void> {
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

export async function rank(
  context: Context,
  topic: Topic,
  options: RankOptions & { scores?: Scores },
): Promise<RankResult> {
  const now = context.now();
  const { candidates, shown, report, factor } = await readTopic(context, topic, async (state, tx) => {
    const digests = await earlierDigests(tx, topic.id, options);
    return {
      candidates: await candidatesFor(tx, state.sources, digests[0], now),
      shown: shownStories(await tx.shownItems(digests.slice(0, state.settings.repeat_window))),
      report: reportOn(state, now),
      factor: state.settings.repeat_factor,
    };
  });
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
