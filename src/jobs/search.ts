import { searchItems } from '../db/search.js';
import { sourceById, sourcesOf } from '../db/sources.js';
import { parseDate } from '../domain/dates.js';
import { StoreError } from '../domain/errors.js';
import { type Event, toEvent } from '../domain/event.js';
import { matchQuery } from '../domain/search-terms.js';
import { shorten } from '../domain/text.js';
import { DAY, iso, SECOND } from '../domain/time.js';
import type { Context } from './context.js';
import { unknownSource } from './topic-state.js';

export interface SearchOptions {
  topic?: string;
  source?: string;
  /** Both are inclusive, and in UTC unless they name a zone. An item without a date goes by when it was first seen. */
  since?: string;
  until?: string;
  /** 20 by default. */
  limit?: number;
}

export interface SearchResult {
  /** Best match first. */
  events: (Event & { topic_id: string })[];
}

const DEFAULT_LIMIT = 20;

function timeOf(name: string, text: string): string {
  const time = parseDate(text, { timezone: null });
  if (time) return time;
  throw new StoreError(
    'invalid_input',
    `${name}: "${shorten(text, 40)}" is not a date, or is ambiguous. Write it as 2026-05-17.`,
  );
}

/** A date without a time takes in that whole day. */
function endOf(until: string): string {
  const time = timeOf('until', until);
  return iso(Date.parse(time) + (time.endsWith('T00:00:00Z') && !until.includes(':') ? DAY : SECOND));
}

export function search(context: Context, words: string, options: SearchOptions): Promise<SearchResult> {
  const { db, topics } = context;
  const { source: sourceId, since, until, limit = DEFAULT_LIMIT } = options;
  const topic = options.topic === undefined ? undefined : topics.require(options.topic);
  const filter = {
    topicId: topic?.id,
    sourceId,
    since: since && timeOf('since', since),
    before: until && endOf(until),
  };
  const match = matchQuery(words);
  return db.read(() => {
    if (topic && sourceId && ![...topic.sources, ...sourcesOf(db, topic.id)].some(({ id }) => id === sourceId)) {
      throw unknownSource(topic.id, sourceId);
    }
    const items = match === null ? [] : searchItems(db, match, filter, limit);
    const sources = items.map((item) => sourceById(db, item.source_id));
    const topicIds = new Set(sources.map((source) => source?.topic_id ?? ''));
    const languages = new Map([...topicIds].map((id) => [id, topics.load(id).language]));
    const events = items.flatMap((item, i) => {
      const source = sources[i];
      return source
        ? [{ ...toEvent(item, source, languages.get(source.topic_id) ?? 'zh-CN'), topic_id: source.topic_id }]
        : [];
    });
    return { events };
  });
}
