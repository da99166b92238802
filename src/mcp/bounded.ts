import { shorten } from '../util/text.js';

/** About 10,000 tokens of English. */
const MAX_CHARACTERS = 40_000;
const MAX_LIST = 50;
const MAX_TEXT = 400;
/** Shortening these would break them. */
const LONGER: Record<string, number> = { url: 2000, report: 4000, markdown: 8000 };

function clip(value: unknown, listLength: number, key = ''): unknown {
  if (typeof value === 'string') return shorten(value, LONGER[key] ?? MAX_TEXT);
  if (Array.isArray(value)) return value.slice(0, listLength).map((each) => clip(each, listLength));
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).flatMap(([name, each]) => {
    const left = Array.isArray(each) ? each.length - listLength : 0;
    return [[name, clip(each, listLength, name)], ...(left > 0 ? [[`${name}_omitted`, left]] : [])];
  });
  return Object.fromEntries(entries);
}

/** The result as JSON that fits in an agent's context. A list that was cut gets a `<name>_omitted` count beside it. */
export function boundedJson(result: object): string {
  for (let listLength = MAX_LIST; ; listLength = Math.floor(listLength * 0.75)) {
    const json = JSON.stringify(clip(result, listLength));
    if (json.length <= MAX_CHARACTERS || listLength === 0) return json;
  }
}
