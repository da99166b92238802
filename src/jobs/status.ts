// Everything that only looks at a topic's sources and current events.
import { attemptsOf, type LoggedAttempt } from '../db/attempts.js';
import { itemsOf, latestKeys } from '../db/items.js';
import { DIAGNOSIS, type Language } from '../domain/advice.js';
import type { ConfigProblem } from '../domain/errors.js';
import { isCurrent, toEvent } from '../domain/event.js';
import { healthReport } from '../domain/report.js';
import { isActive } from '../domain/source.js';
import { describeSource, type SourceStatus } from '../domain/source-status.js';
import { type HealthFile, healthFile } from '../skrya/health-file.js';
import { type EventsFile, eventsHeader } from '../skrya/layouts.js';
import type { Topic } from '../skrya/topic.js';
import type { Context } from './context.js';
import { forEachTopic, readTopic, requireSource, selectTopics, type TopicState } from './topic-state.js';

export interface TopicInfo {
  topic_id: string;
  name: string;
  language: Language;
  /** Enabled sources in sources.json. */
  source_count: number;
}

export interface StatusResult {
  topics: TopicInfo[];
  /** The enabled sources. */
  sources: SourceStatus[];
  disabled: SourceStatus[];
  /** Whether every enabled source is healthy. A root with no topics is not: it is probably the wrong one. */
  healthy: boolean;
  problems: ConfigProblem[];
}

export interface ReportResult {
  topic_id: string;
  markdown: string;
  problems: ConfigProblem[];
}

export interface EventsResult extends EventsFile {
  problems: ConfigProblem[];
}

export interface HistoryResult {
  source: SourceStatus;
  /** Newest first. */
  attempts: (Omit<LoggedAttempt, 'source_id'> & { advice: string | null })[];
}

const infoOf = ({ id, name, language, sources }: Topic): TopicInfo => ({
  topic_id: id,
  name,
  language,
  source_count: sources.filter(({ enabled }) => enabled).length,
});

const statusesOf = ({ sources }: TopicState, now: number, language: Language): SourceStatus[] =>
  sources.filter(isActive).map((state) => describeSource(state, now, language));

export const reportOn = (state: TopicState, now: number, language = state.topic.language): string =>
  healthReport(statusesOf(state, now, language), now, language);

export function listTopics(context: Context): { topics: TopicInfo[]; problems: ConfigProblem[] } {
  const topics = selectTopics(context);
  return { topics: topics.map(infoOf), problems: topics.flatMap((topic) => topic.unreadable ?? topic.problems) };
}

export async function status(
  context: Context,
  reference: string | undefined,
  lang: Language | undefined,
): Promise<StatusResult> {
  const topics = selectTopics(context, reference === undefined ? [] : [reference]);
  const now = context.now();
  const { done, problems } = await forEachTopic(context, topics, (topic) =>
    readTopic(context, topic, ({ sources }) =>
      sources
        .filter((state) => state.removed_at === null)
        .map((state) => describeSource(state, now, lang ?? topic.language)),
    ),
  );
  const sources = done.flat().filter(({ enabled }) => enabled);
  const disabled = done.flat().filter(({ enabled }) => !enabled);
  return {
    topics: topics.map(infoOf),
    sources,
    disabled,
    healthy: topics.length > 0 && sources.every(({ healthy }) => healthy),
    problems,
  };
}

export const health = (context: Context, topic: Topic): Promise<HealthFile> =>
  readTopic(context, topic, (state) =>
    healthFile(statusesOf(state, context.now(), topic.language), context.now()),
  );

export async function report(context: Context, topic: Topic, lang: Language | undefined): Promise<ReportResult> {
  const markdown = await readTopic(context, topic, (state) => reportOn(state, context.now(), lang));
  return { topic_id: topic.id, markdown, problems: topic.problems };
}

export function events(context: Context, topic: Topic, sourceId: string | undefined): Promise<EventsResult> {
  return readTopic(context, topic, ({ sources }) => {
    const now = context.now();
    const chosen = sourceId === undefined ? sources : [requireSource(sources, topic.id, sourceId)];
    const current = chosen
      .filter((source) => isCurrent(source, now))
      .flatMap((source) =>
        itemsOf(context.db, latestKeys(context.db, source)).map((item) => toEvent(item, source, topic.language)),
      );
    return { ...eventsHeader(topic.id, chosen.filter(isActive), now), events: current, problems: topic.problems };
  });
}

export function history(
  context: Context,
  topic: Topic,
  sourceId: string,
  { limit, lang = topic.language }: { limit?: number; lang?: Language },
): Promise<HistoryResult> {
  return readTopic(context, topic, ({ sources, settings }) => {
    const state = requireSource(sources, topic.id, sourceId);
    const attempts = attemptsOf(context.db, state.source_id, limit ?? settings.keep_attempts).map(
      ({ source_id, ...attempt }) => ({
        ...attempt,
        advice:
          attempt.outcome === 'failed' && attempt.error_kind ? DIAGNOSIS[attempt.error_kind].advice[lang] : null,
      }),
    );
    return { source: describeSource(state, context.now(), lang), attempts };
  });
}
