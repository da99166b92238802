// Finds the pairs of texts whose vectors are worth comparing, in time that grows with their number and not its square.
// Two vectors that point the same way agree in most of their signs, and so are likely to agree in a few chosen ones.
import type { Embedded, Meanings } from './meanings.js';

/** The signs of this many dimensions stand for a vector. */
const SIGNS = 384;
const WORDS = SIGNS / 32;
/** Each table files the texts by other signs. A close pair meets in at least one. */
const TABLES = 64;
const TEXTS_IN_A_BUCKET = 48;
/** A flood of twins fills one bucket. */
const LOOK_BACK = 2 * TEXTS_IN_A_BUCKET;
/** Unrelated vectors differ in half of their signs. */
const MOST_DIFFERING = 0.4 * SIGNS;
const MOST_COMPARED = 12;

function signsOf(meanings: Meanings, texts: Embedded[]): Int32Array {
  const signs = new Int32Array(texts.length * WORDS);
  for (const [number, text] of texts.entries()) {
    const centred = meanings.centred(text);
    for (let i = 0; i < SIGNS; i++) {
      const at = number * WORDS + (i >> 5);
      signs[at] = ((signs[at] as number) << 1) | Number((centred[i % centred.length] as number) > 0);
    }
  }
  return signs;
}

/** JavaScript has no instruction for this: it adds up the bits in pairs, then fours, then bytes. */
function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

function differingSigns(signs: Int32Array, a: number, b: number): number {
  let count = 0;
  for (let i = 0; i < WORDS; i++)
    count += countBits((signs[a * WORDS + i] as number) ^ (signs[b * WORDS + i] as number));
  return count;
}

/** For each text, the last one before it in the same bucket of one table, or -1. */
function chainsOf(signs: Int32Array, table: number): Int32Array {
  const texts = signs.length / WORDS;
  const keyBits = Math.max(0, Math.ceil(Math.log2(texts / TEXTS_IN_A_BUCKET)));
  const lastIn = new Int32Array(2 ** keyBits).fill(-1);
  const previous = new Int32Array(texts);
  for (let text = 0; text < texts; text++) {
    let key = 0;
    for (let bit = 0; bit < keyBits; bit++) {
      // One sign from each word, at a place that differs from table to table.
      const place = (table + bit * (1 + (table >> 5))) % 32;
      key = (key << 1) | (((signs[text * WORDS + ((table + bit) % WORDS)] as number) >>> place) & 1);
    }
    previous[text] = lastIn[key] as number;
    lastIn[key] = text;
  }
  return previous;
}

/** Each text with the nearest of those before it, by their places in `texts`. */
export function* nearVectors(meanings: Meanings, texts: Embedded[]): Generator<[number, number]> {
  const signs = signsOf(meanings, texts);
  const tables = Array.from({ length: TABLES }, (_, table) => chainsOf(signs, table));
  const lastMetBy = new Int32Array(texts.length).fill(-1);
  for (let b = 0; b < texts.length; b++) {
    const near: { a: number; differing: number }[] = [];
    for (const previous of tables) {
      for (
        let a = previous[b] as number, left = LOOK_BACK;
        a >= 0 && left > 0;
        a = previous[a] as number, left--
      ) {
        if (lastMetBy[a] === b) continue;
        lastMetBy[a] = b;
        const differing = differingSigns(signs, a, b);
        if (differing <= MOST_DIFFERING) near.push({ a, differing });
      }
    }
    for (const { a } of near.sort((x, y) => x.differing - y.differing).slice(0, MOST_COMPARED)) yield [a, b];
  }
}
