import { isAddress } from '../util/web/addresses.js';

/** Whether a new topic may have this name: one plain folder name, valid on every system. */
export const isFolderName = (name: string): boolean =>
  Buffer.byteLength(name) <= 200 && /^[^./\\<>:"|?*\p{C}\s][^/\\<>:"|?*\p{C}]*(?<![. ])$/u.test(name);

/** `example` for https://www.example.com/feed, or the file's name for a path. */
function stemOf(url: string): string {
  if (!/^[a-z]+:\/\//i.test(url)) return /([^/\\]*?)(?:\.\w+)?$/.exec(url)?.[1] ?? '';
  const host = URL.canParse(url) ? new URL(url).hostname : '';
  return isAddress(host) ? '' : host.replace(/^(?:www|feeds?|rss)\.(?=.*\.)/, '').replace(/\.\w+$/, '');
}

/** A short id for a new source, made from its address. It is added to `taken`. */
export function uniqueId(url: string, taken: Set<string | undefined>): string {
  const words = stemOf(url)
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu);
  const stem = words?.join('-').slice(0, 60) ?? 'feed';
  // A long run of one site's feeds would otherwise count up from 2 for each of them.
  const first = taken.has(`${stem}-100`) ? taken.size : 2;
  let id = stem;
  for (let number = first; taken.has(id); number++) id = `${stem}-${number}`;
  taken.add(id);
  return id;
}
