import { indexText } from '../domain/search-terms.js';
import type { Database } from './database.js';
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
