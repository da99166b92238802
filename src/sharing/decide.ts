import type { FileState } from './types.js';
import { REMOVED } from './types.js';

export type FileAction = 'none' | 'mark' | 'publish' | 'take' | 'conflict';

/** What a host does about one file. `own` is the hash of its copy, or `null` if it has none. */
export function decide(own: string | null, shared: FileState | undefined): FileAction {
  if (!shared) return own === null ? 'none' : 'publish';
  const { hash, seen_hash, earlier_hashes } = shared;
  if ((own ?? REMOVED) === hash) return seen_hash === hash ? 'none' : 'mark';
  // A file that is missing is never a wish to remove it everywhere.
  if (own === null || own === seen_hash) return 'take';
  if (seen_hash === hash) return 'publish';
  // A new host, such as a container from an image, may bring a revision that the others have left behind.
  if (seen_hash === null && earlier_hashes.includes(own)) return 'take';
  return seen_hash === null && hash === REMOVED ? 'publish' : 'conflict';
}
