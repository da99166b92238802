/** Groups in order of first appearance. Items whose key is `null` are left out. */
export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key | null): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key === null) continue;
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Adds `key` to `seen`, and says whether it was new there. */
export function isFirstSight<Key>(seen: Set<Key>, key: Key): boolean {
  if (seen.has(key)) return false;
  seen.add(key);
  return true;
}

/** Calls `make` once for each key, and keeps every result. */
export function memoized<Key, T>(make: (key: Key) => T): (key: Key) => T {
  const made = new Map<Key, T>();
  return (key) => {
    const known = made.get(key);
    if (known !== undefined) return known;
    const fresh = make(key);
    made.set(key, fresh);
    return fresh;
  };
}

/** The first item of each key, in order. */
export function uniqueBy<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  const seen = new Set<string>();
  return items.filter((item) => isFirstSight(seen, keyOf(item)));
}

export const pick = <T, Key extends keyof T>(from: T, keys: readonly Key[]): Pick<T, Key> =>
  Object.fromEntries(keys.map((key) => [key, from[key]])) as Pick<T, Key>;

export function* chunks<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** Runs of items whose sizes add up to at most `limit`. An item that is larger by itself stands alone. */
export function* chunksBySize<T>(items: Iterable<T>, limit: number, sizeOf: (item: T) => number): Generator<T[]> {
  let chunk: T[] = [];
  let size = 0;
  for (const item of items) {
    if (chunk.length > 0 && size + sizeOf(item) > limit) {
      yield chunk;
      chunk = [];
      size = 0;
    }
    chunk.push(item);
    size += sizeOf(item);
  }
  if (chunk.length > 0) yield chunk;
}

export interface PageOptions {
  /** All by default. */
  limit?: number;
  /** How many to pass over. */
  offset?: number;
}

export const pageOf = <T>(items: readonly T[], { offset = 0, limit = Infinity }: PageOptions): T[] =>
  items.slice(offset, offset + limit);

/** Each run of neighbours that have one key. */
export function runsOf<T, Key>(items: readonly T[], keyOf: (item: T) => Key): [Key, T[]][] {
  const runs: [Key, T[]][] = [];
  for (const item of items) {
    const last = runs.at(-1);
    if (last?.[0] === keyOf(item)) last[1].push(item);
    else runs.push([keyOf(item), [item]]);
  }
  return runs;
}
