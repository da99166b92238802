// Everything here runs inside a transaction of the caller's.
import { and, eq, gt, ne } from 'drizzle-orm';
import { IMPORTED_GENERATION, type Item } from '../domain/event.js';
import type { Database } from './database.js';
import { ITEM_COLUMNS } from './items.js';
import { counter, sourceItem as item, source } from './schema.js';
import { prepared } from './statements.js';

const statements = prepared((orm) => ({ last: orm.select().from(counter).where(eq(counter.name, 'change_seq')) }));

export const lastChange = (db: Database): number => statements(db).last.all({})[0]?.value ?? 0;

/** The topic's items that were added or edited after change number `after`, in that order. */
export function itemsChanged(
  db: Database,
  topicId: string,
  after: number,
  limit: number,
): (Item & { source_id: string; change_seq: number })[] {
  return db.orm
    .select({ ...ITEM_COLUMNS, source_id: item.source_id, change_seq: item.change_seq })
    .from(item)
    .crossJoin(source)
    .where(
      and(
        gt(item.change_seq, after),
        ne(item.generation, IMPORTED_GENERATION),
        eq(source.source_id, item.source_id),
        eq(source.topic_id, topicId),
      ),
    )
    .orderBy(item.change_seq)
    .limit(limit)
    .all();
}
