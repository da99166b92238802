import { and, eq, inArray, type SQL, sql } from 'drizzle-orm';
import type { Item } from '../domain/event.js';
import type { Database } from './database.js';
import { ITEM_COLUMNS } from './items.js';
import { sourceItem as item, source } from './schema.js';

export interface SearchFilter {
  topicId?: string;
  sourceId?: string;
  since?: string;
  /** Exclusive. */
  before?: string;
}

/** Scoring costs time for each match, and a word that is in most items ranks nothing anyway. */
const MOST_SCORED = 5000;
const TITLE_WEIGHT = 5;

/** Up to this many items, listing them beforehand is cheaper than looking up each match to see whose it is. */
const FEW_ITEMS = 10_000;

/** What follows `FROM item_search`, up to the match itself. */
function filterOf(db: Database, { topicId, sourceId, since, before }: SearchFilter): SQL {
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
    db.orm.all(sql`SELECT 1 FROM ${item} WHERE ${ofSources} LIMIT 1 OFFSET ${FEW_ITEMS}`).length === 0;
  // The plus signs keep SQLite from driving the query by these conditions, and running the match once for each item.
  if (few)
    return sql`WHERE +item_search.rowid IN (SELECT ${item.change_seq} FROM ${item} WHERE ${and(ofSources, dated)}) AND`;
  const conditions = and(ofSources && sql`+${ofSources}`, dated);
  return conditions
    ? sql`CROSS JOIN ${item} ON ${item.change_seq} = item_search.rowid WHERE ${conditions} AND`
    : sql`WHERE`;
}

/** The best of the newest matches, best first. Runs inside a transaction of the caller's. */
export function searchItems(
  db: Database,
  match: string,
  filter: SearchFilter,
  limit: number,
): (Item & { source_id: string })[] {
  const best = db.orm
    .all<{ seq: number }>(sql`
      SELECT seq FROM (
        SELECT item_search.rowid AS seq, bm25(item_search, ${TITLE_WEIGHT}, 1) AS score FROM item_search
        ${filterOf(db, filter)} item_search MATCH ${match} ORDER BY item_search.rowid DESC LIMIT ${MOST_SCORED})
      ORDER BY score, seq DESC LIMIT ${limit}`)
    .map(({ seq }) => seq);
  return db.orm
    .select({ ...ITEM_COLUMNS, source_id: item.source_id, change_seq: item.change_seq })
    .from(item)
    .where(inArray(item.change_seq, best))
    .all()
    .sort((a, b) => best.indexOf(a.change_seq) - best.indexOf(b.change_seq));
}
