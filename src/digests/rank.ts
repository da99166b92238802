import type { Topic } from '../config/topic.js';
import type { Context } from '../context/context.js';
import { reportOn } from '../health/status.js';
import type { StoreEvent } from '../items/event.js';
import { toEvent } from '../items/event.js';
import type { TopicState } from '../sources/sync.js';
import { readTopic } from '../sources/sync.js';
import type { Match } from '../storage/rows/digests.js';
import type { ReadTx } from '../storage/storage.js';
import type { ConfigProblem } from '../util/errors.js';
import { StoreError } from '../util/errors.js';
import type { RecordOptions } from './candidates.js';
import type { Candidate, Gathered, Story } from './gather.js';
import { descriptionsOf, gather } from './gather.js';
import type { Recollection } from './memory.js';
import type { ScoredStory, Why } from './score.js';
import { defaultScore, finalScore, scoreStories } from './score.js';
import type { Telling } from './stories/article.js';

export interface AlsoIn {
  source_id: string;
  event_id: string;
  url: string;
  title: string;
  match: Match;
}

/** An item as a scorer gets it: with its story's default score, and the story's other items. */
export interface ScorableEvent extends StoreEvent {
  base_score: number;
  also_in: AlsoIn[];
}

export type Scorer = (event: ScorableEvent) => number | null | undefined | Promise<number | null | undefined>;

export interface RankOptions extends RecordOptions {
  /** 15 by default. */
  limit?: number;
  /** How many of the best stories to pass over. */
  offset?: number;
  /** A search query. Only the stories that match it are ranked. */
  q?: string;
  /** Your own base scores, by `event_id` or from a function. A story that you give none gets the default one. */
  scores?: Readonly<Record<string, number | null>> | ReadonlyMap<string, number | null> | Scorer;
  /** `updates` drops repeats unless their news has changed. */
  repeats?: 'demote' | 'skip' | 'updates';
}

export interface RankedEvent extends ScorableEvent, Recollection {
  score: number;
  why: Why;
  /** The ids of the threads that it belongs to. */
  threads: string[];
}

export interface RankResult {
  topic_id: string;
  events: RankedEvent[];
  /** How many stories there were before the offset and the limit. */
  total: number;
  /** How many stories the rules left out. */
  muted: number;
  /** How many items have no vector yet, and were compared by words alone. 0 with no model. */
  unembedded: number;
  /** The health report, as Markdown. */
  report: string;
  problems: ConfigProblem[];
}

type CheckedOptions = Omit<RankOptions, 'scores'> & { scores?: Record<string, number | null> | Scorer };
type Member = Telling<Candidate>;

const DEFAULT_LIMIT = 15;

export const alsoIn = (item: Pick<Candidate, 'source' | 'event_id' | 'url' | 'title'>, match: Match): AlsoIn => ({
  source_id: item.source.id,
  event_id: item.event_id,
  url: item.url,
  title: item.title,
  match,
});

/** The stories of one call, from their default scores to the page of events. */
class Ranking {
  private readonly stories: ScoredStory[];
  /** Of the items that the caller or its scorer will see. */
  descriptions = new Map<Candidate, string>();
  private readonly given = new Map<Member, number>();

  constructor(
    private readonly gathered: Gathered,
    private readonly state: TopicState,
    private readonly options: CheckedOptions,
    private readonly now: number,
  ) {
    const { repeats } = options;
    const occasion = {
      now,
      lastDigestAt: gathered.lastDigestAt,
      repeatFactor: state.settings.repeat_factor,
      wantsUpdates: repeats === 'updates',
    };
    const isDropped = ({ repeat, updated }: Story): boolean =>
      repeat && (repeats === 'skip' || (repeats === 'updates' && !updated));
    this.stories = scoreStories(gathered.stories, occasion).filter(
      (story) => !isDropped(story) && story.members.some(({ item }) => item.wanted),
    );
  }

  get items(): Candidate[] {
    return this.stories.flatMap((story) => story.members.map(({ item }) => item));
  }

  async applyScores(scores: NonNullable<CheckedOptions['scores']>): Promise<void> {
    for (const story of this.stories) {
      for (const member of story.members) {
        const score =
          typeof scores === 'function' ? await scores(this.scorable(story, member)) : scores[member.item.event_id];
        if (score === null || score === undefined) continue;
        if (!Number.isFinite(score))
          throw new StoreError('invalid_input', `The score for ${member.item.event_id} is not a finite number.`);
        this.given.set(member, score);
      }
      story.why.given = this.given.get(this.leadOf(story)) ?? null;
    }
  }

  page(): { story: ScoredStory; lead: Member }[] {
    const { offset = 0, limit = DEFAULT_LIMIT } = this.options;
    const habitOf = ({ members }: Story): number => members[0]?.item.source.usual_gap_seconds ?? 0;
    const inOrder = this.stories.sort(
      (a, b) =>
        finalScore(b.why) - finalScore(a.why) || Number(a.repeat) - Number(b.repeat) || habitOf(b) - habitOf(a),
    );
    return inOrder.slice(offset, offset + limit).map((story) => ({ story, lead: this.leadOf(story) }));
  }

  result(): RankResult {
    const { topic } = this.state;
    const events = this.page().map(({ story, lead }): RankedEvent => {
      const { why, repeat, updated, last_shown_at } = story;
      const base_score = why.given ?? defaultScore(why);
      return {
        ...this.scorable(story, lead),
        score: finalScore(why),
        base_score,
        repeat,
        updated,
        last_shown_at,
        why,
        threads: story.threads.map(({ id }) => id),
      };
    });
    return {
      topic_id: topic.id,
      events,
      total: this.stories.length,
      muted: this.gathered.muted,
      unembedded: this.gathered.unembedded,
      report: reportOn(this.state, this.now),
      problems: [...topic.problems, ...this.gathered.problems],
    };
  }

  /** The one that speaks for the story: the best scored, one with new news, the weightiest, the first to carry it. */
  private leadOf({ members }: Story): Member {
    const givenOf = (member: Member): number => this.given.get(member) ?? -Number.MAX_VALUE;
    const isBetter = (a: Member, b: Member): boolean =>
      (givenOf(a) - givenOf(b) ||
        Number(a.item.updated) - Number(b.item.updated) ||
        a.item.source.weight - b.item.source.weight ||
        b.time - a.time) > 0;
    return members.reduce((best, member) => (isBetter(member, best) ? member : best));
  }

  private scorable({ members, why }: ScoredStory, member: Member): ScorableEvent {
    const others = members.filter((other) => other !== member);
    const description = this.descriptions.get(member.item) ?? '';
    return {
      ...toEvent({ ...member.item, description }, member.item.source, this.state.topic.language),
      base_score: defaultScore(why),
      also_in: others.map((other) => alsoIn(other.item, this.gathered.matchOf(other, member, members))),
    };
  }
}

export async function rank(context: Context, topic: Topic, options: CheckedOptions): Promise<RankResult> {
  const { scores = {} } = options;
  const now = context.now();
  const ranking = await readTopic(context, topic, async (state, tx) => {
    const ranking = new Ranking(await gather(tx, state, options, now), state, options, now);
    if (typeof scores !== 'function') await ranking.applyScores(scores);
    ranking.descriptions = await descriptionsOf(
      tx,
      typeof scores === 'function' ? ranking.items : ranking.page().map(({ lead }) => lead.item),
    );
    return ranking;
  });
  // A scorer may take minutes, so it runs when the transaction is over.
  if (typeof scores === 'function') await ranking.applyScores(scores);
  return ranking.result();
}

/** The item that leads each story which no digest has shown, best first. */
export async function unshownLeads(tx: ReadTx, state: TopicState, now: number): Promise<Candidate[]> {
  const ranking = new Ranking(await gather(tx, state, {}, now), state, { repeats: 'skip', limit: Infinity }, now);
  return ranking
    .page()
    .filter(({ story }) => story.last_shown_at === null)
    .map(({ lead }) => lead.item);
}
