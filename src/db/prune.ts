import { setImmediate as nextTurn } from 'node:timers/promises';
import { and, eq, inArray, lt, lte, ne, or, type SQL, sql } from 'drizzle-orm';
import { chunks } from '../domain/collections.js';
import { IMPORTED_GENERATION } from '../domain/event.js';
import type { Database } from './database.js';
import { digest, formerEvent, sourceItem as item, source } from './schema.js';
import { compactIndex, removeFromIndex } from './search-index.js';

export interface Retention {
  /** What was last seen at or before this time is old. */
  since: string;
  keepGenerations: number;
  keepDigests: number;
  /** Topics to leave alone, because their configuration cannot be read. */
  spared: string[];
}

/** Small enough for one transaction to hold the lock and the event loop only briefly. */
const ITEMS_AT_ONCE = 200;

const inScope = ({ spared }: Retention): SQL =>
  sql`${source.topic_id} NOT IN (SELECT value FROM json_each(${JSON.stringify(spared)}))`;

/** Three kinds of item go. Each is a query of its own, so that each can use the index. */
function prunable({ since, keepGenerations }: Retention): (SQL | undefined)[] {
  return [
    and(
      lt(item.generation, sql`${source.generation} - ${keepGenerations}`),
      ne(item.generation, IMPORTED_GENERATION),
      lte(item.last_seen_at, since),
    ),
    and(eq(item.generation, IMPORTED_GENERATION), lte(item.imported_at, since)),
    lte(source.removed_at, since),
  ];
}

const itemsWhere = (db: Database, rules: Retention, condition: SQL | undefined) =>
  db.orm
    .select({ row: sql<number>`${item}.rowid` })
    .from(source)
    .crossJoin(item)
    .where(and(eq(item.source_id, source.source_id), inScope(rules), condition));

function deleteItems(db: Database, rules: Retention, rows: number[]): number {
  const listed = inArray(sql`${item}.rowid`, rows);
  // Asked again under the lock: a refresh may have seen one of them since.
  const stillOld = sql`EXISTS (SELECT 1 FROM ${source} WHERE ${and(eq(item.source_id, source.source_id), or(...prunable(rules)))})`;
  const { change_seq, title, description, content } = item;
  const gone = db.orm
    .delete(item)
    .where(and(listed, stillOld))
    .returning({ change_seq, title, description, content })
    .all();
  for (const each of gone.sort((a, b) => a.change_seq - b.change_seq)) removeFromIndex(db, each);
  return gone.length;
}

function deleteOldMemory(db: Database, { since, keepDigests }: Retention): void {
  db.orm.delete(formerEvent).where(lte(formerEvent.replaced_at, since)).run();
  const newer = sql`(SELECT count(*) FROM digest d WHERE d.topic_id = digest.topic_id AND d.channel = digest.channel AND d.digest_seq > digest.digest_seq)`;
  db.orm
    .delete(digest)
    .where(and(lte(digest.recorded_at, since), sql`${newer} >= ${keepDigests}`))
    .run();
}

/** Deletes old items, long-removed sources and old digests, or with `dryRun` only counts the first two. */
export async function pruneDatabase(
  db: Database,
  rules: Retention,
  dryRun: boolean,
): Promise<{ items: number; sources: number }> {
  const forgotten = and(inScope(rules), lte(source.removed_at, rules.since));
  const found = await db.read(() => ({
    rows: new Set(
      prunable(rules).flatMap((condition) =>
        itemsWhere(db, rules, condition)
          .all()
          .map(({ row }) => row),
      ),
    ),
    sources: db.orm.select({ id: source.source_id }).from(source).where(forgotten).all().length,
  }));
  if (dryRun) return { items: found.rows.size, sources: found.sources };

  let items = 0;
  for (const rows of chunks([...found.rows], ITEMS_AT_ONCE)) {
    items += await db.write(() => deleteItems(db, rules, rows));
    await nextTurn();
  }
  await compactIndex(db);
  return db.write(() => {
    deleteOldMemory(db, rules);
    const isEmpty = sql`NOT EXISTS (SELECT 1 FROM ${item} WHERE ${item.source_id} = ${source.source_id})`;
    return { items, sources: db.orm.delete(source).where(and(forgotten, isEmpty)).run().changes };
  });
}
