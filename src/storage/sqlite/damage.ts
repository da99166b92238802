import { codeOf, messageOf } from '../../util/errors.js';
import { oneLine } from '../../util/text.js';
import { Connection } from './connection.js';

const UNINDEXED = 'SELECT count(*) FROM source_item WHERE change_seq NOT IN (SELECT id FROM item_search_docsize)';
const LEFT_OVER = 'SELECT count(*) FROM item_search_docsize WHERE id NOT IN (SELECT change_seq FROM source_item)';

function inspect({ sqlite }: Connection): string[] {
  const answers = (query: string): unknown[] => sqlite.prepare(query).pluck().all();
  const faults = answers('PRAGMA integrity_check(5)').filter((answer) => answer !== 'ok');
  if (faults.length > 0) return faults.map((fault) => oneLine(String(fault)));
  const counts: [count: number, what: string][] = [
    [answers('PRAGMA foreign_key_check').length, 'Rows whose parent is missing'],
    [Number(answers(UNINDEXED)[0]), 'Items that the search index lacks'],
    [Number(answers(LEFT_OVER)[0]), 'Entries of the search index whose item is gone'],
  ];
  return counts.filter(([count]) => count > 0).map(([count, what]) => `${what}: ${count}`);
}

/** On a new connection: an old one checks the search index against what it last saw of it, and answers from its cache. */
export function findDamage(path: string): string[] {
  let connection: Connection | undefined;
  try {
    connection = new Connection(path, { readonly: true });
    connection.beginRead();
    return inspect(connection);
  } catch (error) {
    if (/^SQLITE_(?:CORRUPT|NOTADB|ERROR|IOERR_SHORT_READ)/.test(codeOf(error))) return [messageOf(error)];
    throw error;
  } finally {
    connection?.close();
  }
}
