import { fingerprint } from './hashes.js';
import { normalize } from './text.js';
import { linkKey } from './web/links.js';

export interface PastKeyParts {
  url: string;
  link_shared: boolean;
  title: string;
  published_at: string | null;
}

/**
 * What an item that has left its feed is found again by, besides its guid and its text: its own link or, if it has
 * none, its headline and date. It is stored, so a change here needs a migration.
 */
export function pastKeyOf({ url, link_shared, title, published_at }: PastKeyParts): string {
  const link = link_shared ? '' : linkKey(url);
  return fingerprint(link || `${normalize(title)}\0${published_at}`);
}
