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

function filterOf({ topicId, sourceId, since, before }: SearchFilter): SQL | undefined {
  const sources = and(
    topicId ? eq(source.topic_id, topicId) : undefined,
    sourceId ? eq(source.id, sourceId) : undefined,
  );
  const date = sql`coalesce(${item.published_at}, ${item.first_seen_at})`;
  return and(
    sources && sql`+${item.source_id} IN (SELECT ${source.source_id} FROM ${source} WHERE ${sources})`,
    since ? sql`${date} >= ${since}` : undefined,
    before ? sql`${date} < ${before}` : undefined,
  );
}

/** The best of the newest matches, best first. Runs inside a transaction of the caller's. */
export function searchItems(
  db: Database,
  match: string,
  filter: SearchFilter,
  limit: number,
): (Item & { source_id: string })[] {
  const conditions = filterOf(filter);
  const filtered = conditions
    ? sql`CROSS JOIN ${item} ON ${item.change_seq} = item_search.rowid AND ${conditions}`
    : sql``;
  const best = db.orm
    .all<{ seq: number }>(sql`
      SELECT seq FROM (
        SELECT item_search.rowid AS seq, bm25(item_search, ${TITLE_WEIGHT}, 1) AS score FROM item_search ${filtered}
        WHERE item_search MATCH ${match} ORDER BY item_search.rowid DESC LIMIT ${MOST_SCORED})
      ORDER BY score, seq DESC LIMIT ${limit}`)
    .map(({ seq }) => seq);
  return db.orm
    .select({ ...ITEM_COLUMNS, source_id: item.source_id, change_seq: item.change_seq })
    .from(item)
    .where(inArray(item.change_seq, best))
    .all()
    .sort((a, b) => best.indexOf(a.change_seq) - best.indexOf(b.change_seq));
}
