// Writes items. Everything here runs inside a transaction of the caller's.
import { and, desc, eq, sql } from 'drizzle-orm';
import { type Entry, newsTime } from '../domain/entry.js';
import { IMPORTED_GENERATION } from '../domain/event.js';
import { matchEntries, newItemId } from '../domain/identity.js';
import type { SourceState } from '../domain/source.js';
import { usualGapSeconds } from '../domain/warnings.js';
import { lastChange } from './changes.js';
import type { Database } from './database.js';
import { counter, formerEvent, sourceItem as item } from './schema.js';
import { addToIndex, removeFromIndex } from './search-index.js';
import { param, params, prepared, rowParams } from './statements.js';

/** Where and when a set of entries is stored. */
export interface Stamp {
  source_id: string;
  generation: number;
  last_seen_at: string;
  imported_at: string | null;
}

export interface ItemChanges {
  added: number;
  updated: number;
}

/** What can change about an item without its text changing. */
const DETAILS = [
  'guid',
  'url',
  'event_id',
  'published_at',
  'guid_shared',
  'link_shared',
  'source_name',
  'extra',
] as const;
const TEXTS = [
  'title',
  'description',
  'content',
  'content_hash',
  'text_hash',
  'change_seq',
  'imported_at',
] as const;
const PLACE = ['generation', 'rank', 'last_seen_at'] as const;

const statements = prepared((orm) => {
  const ofSource = eq(item.source_id, param('source_id'));
  const thisItem = and(ofSource, eq(item.item_id, param('item_id')));
  const { item_id, generation, change_seq, event_id, content_hash, text_hash, published_at, first_seen_at } = item;
  const { guid, guid_shared, link_shared, url, title, source_name, extra, description, content } = item;
  const identity = { item_id, generation, event_id, content_hash, text_hash, published_at, first_seen_at };
  return {
    known: orm
      .select({ ...identity, guid, guid_shared, link_shared, url, title, source_name, extra })
      .from(item)
      .where(ofSource)
      .orderBy(desc(generation)),
    indexed: orm.select({ change_seq, title, description, content }).from(item).where(thisItem),
    insert: orm.insert(item).values(rowParams(item)),
    move: orm.update(item).set(params(PLACE)).where(thisItem),
    setDetails: orm.update(item).set(params(DETAILS)).where(thisItem),
    setTexts: orm.update(item).set(params(TEXTS)).where(thisItem),
    restamp: orm
      .update(item)
      .set(params(['generation', 'last_seen_at']))
      .where(and(ofSource, eq(generation, param('previous')))),
    keepFormerId: orm.insert(formerEvent).values(rowParams(formerEvent)).onConflictDoNothing(),
    reserveChanges: orm
      .insert(counter)
      .values({ name: 'change_seq', value: param('count') })
      .onConflictDoUpdate({ target: counter.name, set: { value: sql`value + excluded.value` } }),
  };
});

type Known = ReturnType<ReturnType<typeof statements>['known']['all']>[number];

/** Hands out `count` change numbers. They are taken under the write lock, so their order is commit order. */
function changeNumbers(db: Database, count: number): () => number {
  let last = lastChange(db);
  if (count > 0) statements(db).reserveChanges.run({ count });
  return () => ++last;
}

function insertItem(
  db: Database,
  entry: Entry,
  stamp: Stamp,
  own: { item_id: string; rank: number; change_seq: number; backlog: boolean },
): void {
  // Spreading makes V8 build a new shape for every row, which costs as much as the insert.
  const row = Object.assign({ first_seen_at: stamp.last_seen_at }, entry, stamp, own);
  statements(db).insert.run(row);
  addToIndex(db, row);
}

/** An imported item that turns up in a feed counts as changed, since `changes` has never shown it. */
const isEdited = (entry: Entry, known: Known): boolean =>
  entry.text_hash !== known.text_hash || known.generation === IMPORTED_GENERATION;

function updateItem(
  db: Database,
  entry: Entry,
  known: Known,
  stamp: Stamp,
  rank: number,
  nextChange: () => number,
): void {
  const run = statements(db);
  const key = { source_id: stamp.source_id, item_id: known.item_id };
  run.move.run(Object.assign({ item_id: known.item_id, rank }, stamp));
  if (entry.event_id !== known.event_id)
    run.keepFormerId.run({ ...known, ...key, replaced_at: stamp.last_seen_at });
  if (DETAILS.some((name) => entry[name] !== known[name])) run.setDetails.run({ ...entry, ...key });
  if (!isEdited(entry, known)) return;
  const [before] = run.indexed.all(key);
  const after = { ...entry, ...key, imported_at: null, change_seq: nextChange() };
  run.setTexts.run(after);
  if (before) removeFromIndex(db, before);
  addToIndex(db, after);
}

/** Makes `entries` the source's newest generation. Also returns what that says about the source's habits. */
export function storeGeneration(
  db: Database,
  stamp: Stamp,
  entries: Entry[],
  isPushed: boolean,
): ItemChanges & { learned: Partial<SourceState> } {
  const stored = statements(db).known.all({ source_id: stamp.source_id });
  const matches = matchEntries(entries, stored);
  const added = entries.filter((_, i) => !matches[i]);
  const updated = entries.filter((entry, i) => matches[i] && isEdited(entry, matches[i])).length;
  const nextChange = changeNumbers(db, added.length + updated);
  const taken = new Set(stored.map((known) => known.item_id));
  const backlog = !isPushed && stored.every((known) => known.generation === IMPORTED_GENERATION);

  for (const [i, entry] of entries.entries()) {
    const known = matches[i];
    if (known) updateItem(db, entry, known, stamp, i + 1, nextChange);
    else
      insertItem(db, entry, stamp, {
        item_id: newItemId(entry, taken),
        rank: i + 1,
        change_seq: nextChange(),
        backlog,
      });
  }

  const learned: Partial<SourceState> = { item_count: entries.length };
  if (added.length > 0) {
    const arrivals = added.map(({ published_at }) => ({ published_at, first_seen_at: stamp.last_seen_at }));
    learned.last_new_at = stamp.last_seen_at;
    learned.usual_gap_seconds = usualGapSeconds([...stored, ...arrivals].map(newsTime));
  }
  return { added: added.length, updated, learned };
}

/** Carries an unchanged feed into the new generation. */
export function restampGeneration(db: Database, stamp: Stamp): void {
  statements(db).restamp.run({ ...stamp, previous: stamp.generation - 1 });
}

/**
 * Adds the entries that the source does not have yet, and touches nothing else. Their file may be deleted
 * afterwards, so "has" is strict: the same headline and link, and no other full text or day.
 */
export function storeHistory(db: Database, stamp: Stamp, entries: Entry[]): number {
  const stored = statements(db).known.all({ source_id: stamp.source_id });
  const sameText = (it: Known | Entry): string => it.event_id + it.text_hash;
  const sameDay = (it: Known | Entry): string => it.event_id + (it.published_at ?? it.content_hash);
  const have = new Set(stored.flatMap((known) => [sameText(known), sameDay(known)]));
  const missing = entries.filter(
    (it) => !have.has(sameText(it)) && (it.content !== null || !have.has(sameDay(it))),
  );
  const nextChange = changeNumbers(db, missing.length);
  const taken = new Set(stored.map((known) => known.item_id));
  for (const [i, entry] of missing.entries()) {
    insertItem(db, entry, stamp, {
      item_id: newItemId(entry, taken),
      rank: i + 1,
      change_seq: nextChange(),
      backlog: false,
    });
  }
  return missing.length;
}
