// SQLite's tokenizers take a run of Chinese for one word, so 芯片 would never be found inside a sentence.
// Each such character is indexed as a word of its own, and a query asks for them as a phrase.
//
// Removing an item from the index needs the very text that was indexed. A change to `indexText` therefore needs
// a migration that rebuilds the index.
import { HAN } from './text.js';

const UNSPACED_RUN = new RegExp(`([${HAN}\\u3041-\\u3096\\u30a1-\\u30fa\\u30fc\\uac00-\\ud7a3]+)`, 'gu');
/** A private-use character, which SQLite takes for a word. It keeps a phrase from matching across punctuation. */
const RUN_END = '\ue000';
const MAX_TERMS = 32;

const spaced = (run: string): string => [...run].join(' ');

/** Chinese text often has full-width letters and digits: ＧＰＴ. */
const narrowed = (text: string): string => text.replace(/[０-９Ａ-Ｚａ-ｚ]+/g, (run) => run.normalize('NFKC'));

/** Every character that the index treats specially lies in this range, which is quick to look for. */
const MAYBE_EAST_ASIAN = /[\u3041-\uffff]/;

export const indexText = (text: string): string =>
  MAYBE_EAST_ASIAN.test(text)
    ? narrowed(text).replace(UNSPACED_RUN, (run) => ` ${spaced(run)} ${RUN_END} `)
    : text;

/** An FTS5 query for all the user's words, or `null` if there are none. Quoting leaves FTS5 no syntax to see. */
export function matchQuery(words: string): string | null {
  const terms = (
    narrowed(words)
      .replace(/[“”]/g, '"')
      .match(/"[^"]*"|[^\s"]+/g) ?? []
  )
    .flatMap((term) => term.split(UNSPACED_RUN).map((part, i) => (i % 2 === 1 ? spaced(part) : part)))
    .filter((term) => /[\p{L}\p{N}]/u.test(term))
    .map((term) => `"${term.replace(/["\p{Cc}]/gu, ' ')}"`);
  return terms.length > 0 ? [...new Set(terms)].slice(0, MAX_TERMS).join(' ') : null;
}
