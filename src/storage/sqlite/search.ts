import { and, eq, type SQL, sql } from 'drizzle-orm';
import type { SearchFilter } from '../../items/types.js';
import type { Query } from '../../util/query/query.js';
import type { Connection } from './connection.js';
import { sourceItem as item, source } from './schema.js';

/** Scoring costs time for each match, and a word that is in most items ranks nothing anyway. */
const MOST_SCORED = 5000;
const TITLE_WEIGHT = 5;

/** Up to this many items, listing them beforehand is cheaper than looking up each match to see whose it is. */
const FEW_ITEMS = 10_000;

/** What follows `FROM item_search`, up to the match itself. */
function filterOf(on: Connection, { topicId, sourceId, since, before }: SearchFilter): SQL {
  const sources = and(
    topicId ? eq(source.topic_id, topicId) : undefined,
    sourceId ? eq(source.id, sourceId) : undefined,
  );
  const ofSources =
    sources && sql`${item.source_id} IN (SELECT ${source.source_id} FROM ${source} WHERE ${sources})`;
  const date = sql`coalesce(${item.published_at}, ${item.first_seen_at})`;
  const dated = and(since ? sql`${date} >= ${since}` : undefined, before ? sql`${date} < ${before}` : undefined);
  const few =
    ofSources &&
    on.orm.all(sql`SELECT 1 FROM ${item} WHERE ${ofSources} LIMIT 1 OFFSET ${FEW_ITEMS}`).length === 0;
  // The plus signs keep SQLite from driving the query by these conditions, and running the match once for each item.
  if (few)
    return sql`WHERE +item_search.rowid IN (SELECT ${item.change_seq} FROM ${item} WHERE ${and(ofSources, dated)}) AND`;
  const conditions = and(ofSources && sql`+${ofSources}`, dated);
  return conditions
    ? sql`CROSS JOIN ${item} ON ${item.change_seq} = item_search.rowid WHERE ${conditions} AND`
    : sql`WHERE`;
}

/** The best of the newest matches, best first. */
export function bestMatches(
  on: Connection,
  query: Query,
  filter: SearchFilter,
  limit: number,
): { change_seq: number }[] {
  // Quoting leaves FTS5 no syntax to see. Its AND binds more tightly than its OR, as ours does.
  const match = query.map((phrases) => phrases.map((phrase) => `"${phrase}"`).join(' AND ')).join(' OR ');
  return on.orm.all(sql`
    SELECT change_seq FROM (
      SELECT item_search.rowid AS change_seq, bm25(item_search, ${TITLE_WEIGHT}, 1) AS score FROM item_search
      ${filterOf(on, filter)} item_search MATCH ${match} ORDER BY item_search.rowid DESC LIMIT ${MOST_SCORED})
    ORDER BY score, change_seq DESC LIMIT ${limit}`);
}
