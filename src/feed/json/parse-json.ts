import { checkJsonShape } from '../../util/files/json-shape.js';
import { MAX_NODES } from '../../util/limits.js';

/** Some JSON in a response. */
export interface JsonDocument {
  value: unknown;
  /** The `id` of its script, or the variable that it is assigned to. */
  name?: string;
  /** Of its text. */
  length: number;
}

const STRING_OR_LONG_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])/g;

/**
 * `undefined` for what is not JSON. Ids are often too long for a JavaScript number, and one that was rounded would
 * link to nothing, so they become strings.
 */
export function parseJson(json: string): unknown {
  checkJsonShape(json, MAX_NODES);
  try {
    // Parsed as it is first, since the pattern is slow on strings that never end.
    const value: unknown = JSON.parse(json);
    if (!/\d{16}/.test(json)) return value;
    return JSON.parse(json.replace(STRING_OR_LONG_NUMBER, (it) => (it.startsWith('"') ? it : `"${it}"`)));
  } catch {
    return undefined;
  }
}
