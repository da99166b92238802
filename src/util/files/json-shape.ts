import { MAX_DEPTH, overLimit } from '../limits.js';

/**
 * Checks the limits of a JSON text before `JSON.parse` spends memory on it.
 * Returns where the last whole object of a top-level array ends, which is where a cut file can be closed.
 */
export function checkJsonShape(text: string, maxValues: number): number {
  let depth = 0;
  let values = 0;
  let lastItemEnd = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (inString) {
      if (char === '\\') at++;
      else inString = char !== '"';
    } else if (char === '"') inString = true;
    else if (char === '}' || char === ']') {
      if (--depth === 2 && char === '}') lastItemEnd = at + 1;
    } else if (char === '{' || char === '[' || char === ',') {
      if (char !== ',' && ++depth > MAX_DEPTH) throw overLimit(MAX_DEPTH, 'levels of nesting');
      if (++values > maxValues) throw overLimit(maxValues, 'JSON values');
    }
  }
  return lastItemEnd;
}
