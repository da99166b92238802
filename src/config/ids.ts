import { cut } from '../util/text.js';

/** The words of a text in lower case, joined by dashes. */
export const slugOf = (text: string): string =>
  cut((text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join('-'), 60);

/** `stem`, with a number after it if need be. The id is added to `taken`. */
export function freeId(stem: string, taken: Set<string | undefined>): string {
  // A long run of one site's feeds would otherwise count up from 2 for each of them.
  const first = taken.has(`${stem}-100`) ? taken.size : 2;
  let id = stem;
  for (let number = first; taken.has(id); number++) id = `${stem}-${number}`;
  taken.add(id);
  return id;
}
