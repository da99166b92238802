// Whether a topic has an address already, however it is spelled.

import { entryId } from '../config/list-editor.js';
import type { SourceConfig } from '../config/types.js';
import { text } from '../util/typed.js';
import { isWebUrl, withoutFeedScheme } from '../util/web/links.js';

type ListEntry = Record<string, unknown>;

/** The same for two spellings of one request. */
export function addressKey(address: string): string {
  const url = withoutFeedScheme(address.trim());
  return isWebUrl(url) ? Object.assign(new URL(url), { hash: '' }).href : url;
}

/** Gives a function from an entry to its addresses: as typed, and with variables and RSSHub routes filled in. */
export function addressesIn(configs: SourceConfig[]): (entry: ListEntry) => string[] {
  const urls = new Map<string | undefined, string[]>(configs.map(({ id, urls }) => [id, urls]));
  return (entry) =>
    [...(typeof entry.url === 'string' ? [entry.url] : []), ...(urls.get(entryId(entry)) ?? [])].map(addressKey);
}

/** The entries that read the same thing. Two lists on one page are different sources. */
export function twinsOf(
  wanted: { urls: string[]; items: unknown },
  entries: ListEntry[],
  configs: SourceConfig[],
): { id: string | undefined; name: string }[] {
  const addressesOf = addressesIn(configs);
  const keys = wanted.urls.map(addressKey);
  return entries
    .filter((entry) => entry.items === wanted.items && addressesOf(entry).some((key) => keys.includes(key)))
    .map((entry) => ({ id: entryId(entry), name: text.safeParse(entry.name).data ?? entryId(entry) ?? '' }));
}
