// PostgreSQL's own text search does not split Chinese, stems otherwise than SQLite, and forgets where the words of a
// long text stand. So the store splits and stems by itself, and the server indexes a number for each word.
import { indexBody, indexText } from '../../util/query/index-text.js';
import { tokensOf } from '../../util/query/matcher.js';
import type { Indexed } from '../rows/items.js';
import { itemSearch } from './schema.js';
import type { Session } from './session.js';
import { insertRows, isAmong } from './statements.js';

/** FNV-1a. Two words may share a number, as a match is checked against the text. */
function numberOf(word: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < word.length; i++) hash = Math.imul(hash ^ word.charCodeAt(i), 0x01000193);
  return hash | 0;
}

/** As an array literal. */
export const wordNumbers = (tokens: string[]): string => `{${[...new Set(tokens)].map(numberOf)}}`;

/** Each word has both its spaces to itself, so that a phrase is a substring and its repeats can be counted. */
export const spacedOut = (tokens: string[]): string => ` ${tokens.join('  ')} `;

export function indexEntry({ title, description, content, article }: Omit<Indexed, 'change_seq'>): object {
  const [inTitle, inBody] = [tokensOf(indexText(title)), tokensOf(indexBody(description, content, article))];
  const all = inTitle.concat(inBody);
  return { length: all.length, words: wordNumbers(all), title: spacedOut(inTitle), body: spacedOut(inBody) };
}

/** `entries` are for whoever has worked them out before the items had their numbers. */
export const addToIndex = (on: Session, items: Indexed[], entries = items.map(indexEntry)): Promise<void> =>
  insertRows(
    on,
    itemSearch,
    items.map(({ change_seq }, i) => Object.assign({ change_seq }, entries[i])),
  );

export async function removeFromIndex(on: Session, items: { change_seq: number }[]): Promise<void> {
  if (items.length > 0)
    await on.orm.delete(itemSearch).where(
      isAmong(
        itemSearch.change_seq,
        items.map((it) => it.change_seq),
      ),
    );
}
