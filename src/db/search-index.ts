import { setImmediate as nextTurn } from 'node:timers/promises';
import { count, eq } from 'drizzle-orm';
import { indexText } from '../domain/search-terms.js';
import { lastChange } from './changes.js';
import type { Database } from './database.js';
import { counter, sourceItem } from './schema.js';
import { perConnection } from './statements.js';

/** An item's place in the index is its `change_seq`, which unlike a rowid survives VACUUM. */
export interface Indexed {
  change_seq: number;
  title: string;
  description: string;
  content: string | null;
}

// Drizzle cannot describe a virtual table; migrations/0001_search.sql makes this one. It keeps no copy of the text.
const statements = perConnection(({ sqlite }) => ({
  add: sqlite.prepare('INSERT INTO item_search (rowid, title, body) VALUES (?, ?, ?)'),
  merge: sqlite.prepare("INSERT INTO item_search (item_search, rank) VALUES ('merge', CAST(? AS INTEGER))"),
  changes: sqlite.prepare<[], number>('SELECT total_changes()').pluck(),
  remove: sqlite.prepare("INSERT INTO item_search (item_search, rowid, title, body) VALUES ('delete', ?, ?, ?)"),
}));

function indexRow({ change_seq, title, description, content }: Indexed): [number, string, string] {
  const repeatsDescription = content?.slice(0, description.length).replaceAll('\n', ' ') === description;
  const body = content === null ? description : repeatsDescription ? content : `${description}\n${content}`;
  return [change_seq, indexText(title), indexText(body)];
}

// Both wait for the end of the transaction. FTS5 writes out a segment whenever another statement comes between.

export function addToIndex(db: Database, { change_seq, title, description, content }: Indexed): void {
  db.beforeCommit(() => statements(db).add.run(indexRow({ change_seq, title, description, content })));
}

export function removeFromIndex(db: Database, item: Indexed): void {
  db.beforeCommit(() => statements(db).remove.run(indexRow(item)));
}

const COMPACTED = 'index_entries_cleared';
const PAGES_AT_ONCE = 100;

/** Whether there was anything to merge, which FTS5 reports only through the count of changes. */
function mergeSome(db: Database, pages: number): boolean {
  const { merge, changes } = statements(db);
  const before = changes.get() ?? 0;
  merge.run(pages);
  return (changes.get() ?? 0) - before > 1;
}

/**
 * A removed entry takes up room until the whole index is merged, which FTS5 by itself does ever more rarely, so the
 * file would keep growing. This merges it, a little at a time, once the dead entries are a tenth of the living.
 */
export async function compactIndex(db: Database): Promise<void> {
  const { living, dead, cleared } = await db.read(() => {
    const living = db.orm.select({ items: count() }).from(sourceItem).get()?.items ?? 0;
    const cleared = db.orm.select().from(counter).where(eq(counter.name, COMPACTED)).get()?.value ?? 0;
    return { living, cleared, dead: lastChange(db) - living };
  });
  if (dead - cleared <= Math.max(living / 10, 20)) return;
  // A negative number starts a merge of everything, and positive ones carry it on.
  for (let pages = -PAGES_AT_ONCE; await db.write(() => mergeSome(db, pages)); pages = PAGES_AT_ONCE)
    await nextTurn();
  const row = { name: COMPACTED, value: dead };
  await db.write(() =>
    db.orm.insert(counter).values(row).onConflictDoUpdate({ target: counter.name, set: row }).run(),
  );
}
