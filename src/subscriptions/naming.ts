import { freeId, slugOf } from '../config/ids.js';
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
export const uniqueId = (url: string, taken: Set<string | undefined>): string =>
  freeId(slugOf(stemOf(url)) || 'feed', taken);
