import { count } from 'drizzle-orm';
import { indexBody, indexText } from '../../util/query/index-text.js';
import type { Indexed } from '../rows/items.js';
import type { Connection } from './connection.js';
import { readCounter, setCounter } from './counters.js';
import { sourceItem } from './schema.js';

const indexRow = ({ change_seq, title, description, content, article }: Indexed): [number, string, string] => [
  change_seq,
  indexText(title),
  indexBody(description, content, article),
];

const PAGES_AT_ONCE = 100;

// Drizzle cannot describe a virtual table; a migration makes this one. It keeps no copy of the text.
const statements = ({ sqlite }: Connection) => ({
  add: sqlite.prepare('INSERT INTO item_search (rowid, title, body) VALUES (?, ?, ?)'),
  remove: sqlite.prepare("INSERT INTO item_search (item_search, rowid, title, body) VALUES ('delete', ?, ?, ?)"),
  merge: sqlite.prepare("INSERT INTO item_search (item_search, rank) VALUES ('merge', CAST(? AS INTEGER))"),
  changes: sqlite.prepare<[], number>('SELECT total_changes()').pluck(),
});

/** All in one go and in order: FTS5 writes out a segment whenever another statement or a lower number comes between. */
export function updateIndex(on: Connection, removed: Indexed[], added: Indexed[]): void {
  const { add, remove } = on.once(statements);
  for (const item of removed.toSorted((a, b) => a.change_seq - b.change_seq)) remove.run(indexRow(item));
  for (const item of added) add.run(indexRow(item));
}

function countEntries(on: Connection): { living: number; dead: number } {
  const living = on.orm.select({ items: count() }).from(sourceItem).get()?.items ?? 0;
  return { living, dead: readCounter(on, 'change_seq') - living };
}

/**
 * A removed entry takes up room until the whole index is merged, which FTS5 by itself does ever more rarely, so the
 * file would keep growing. A merge is due once the dead entries are a tenth of the living.
 */
export function needsCompacting(on: Connection): boolean {
  const { living, dead } = countEntries(on);
  return dead - readCounter(on, 'index_entries_cleared') > Math.max(living / 10, 20);
}

export const markCompacted = (on: Connection): void =>
  setCounter(on, 'index_entries_cleared', countEntries(on).dead);

/** Whether there was anything to merge, which FTS5 reports only through the count of changes. */
function mergeSome(on: Connection, pages: number): boolean {
  const { merge, changes } = on.once(statements);
  const before = changes.get() ?? 0;
  merge.run(pages);
  return (changes.get() ?? 0) - before > 1;
}

// A negative number starts a merge of everything, and positive ones carry it on.
export const startMerge = (on: Connection): boolean => mergeSome(on, -PAGES_AT_ONCE);
export const continueMerge = (on: Connection): boolean => mergeSome(on, PAGES_AT_ONCE);
