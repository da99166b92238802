import { randomUUID } from 'node:crypto';
import type { Topic } from '../config/topic.js';
import type { Context } from '../context/context.js';
import type { TopicState } from '../sources/sync.js';
import { readTopic, syncTopic } from '../sources/sync.js';
import type { DeclaredItem, DigestItem } from '../storage/rows/digests.js';
import type { ItemKey } from '../storage/rows/items.js';
import type { ReadTx, WriteTx } from '../storage/storage.js';
import { isFirstSight } from '../util/collections.js';
import { iso } from '../util/time.js';
import type { RecordOptions, SourcedItem } from './candidates.js';
import { DEFAULT_CHANNEL, earlierDigests } from './candidates.js';
import { itemKey } from './stories/stories.js';
import type { OtherTelling } from './tellings.js';
import { itemsWithIds, otherTellings } from './tellings.js';

export interface RecordResult {
  topic_id: string;
  channel: string;
  id: string;
  recorded_at: string;
  /** How many entries the digest has. */
  recorded: number;
  /** A digest with this id was there already. */
  replaced: boolean;
}

/** One `event_id`, or several that are one story. */
export type DigestEntry = string | readonly string[];

/** Each entry's items. One that was named before is left out, and an entry left empty still has its number. */
async function entryItems(
  tx: ReadTx,
  state: TopicState,
  entries: readonly DigestEntry[],
): Promise<SourcedItem[][]> {
  const byId = await itemsWithIds(tx, state, entries.flat(), ', so nothing was recorded');
  const seen = new Set<string>();
  return entries.map((entry) =>
    [entry]
      .flat()
      .flatMap((id) => byId.get(id) ?? [])
      .filter((item) => isFirstSight(seen, itemKey(item))),
  );
}

/** Each story's other tellings are remembered too. They stay repeats however their headlines change later. */
function itemsToRemember(entries: SourcedItem[][], others: Map<SourcedItem, OtherTelling[]>): DigestItem[] {
  const seen = new Set(entries.flat().map(itemKey));
  return entries.flatMap((named, i) => {
    const delivered = named.map((item, position) => ({
      ...item,
      delivered: true,
      match: position === 0 ? null : ('declared' as const),
    }));
    const unnamed = named
      .flatMap((item) => others.get(item) ?? [])
      .filter(({ item }) => isFirstSight(seen, itemKey(item)))
      .map(({ item, match }) => ({ ...item, delivered: false, match }));
    return [...delivered, ...unnamed].map((item, position) => ({ ...item, story: i + 1, position }));
  });
}

/** The rows that make each entry one story, along with whatever its items were declared to be one with before. */
function declarations(entries: ItemKey[][], known: DeclaredItem[]): DeclaredItem[] {
  const rows = new Map(known.map((row) => [itemKey(row), { ...row }]));
  const changed = new Set<DeclaredItem>();
  for (const items of entries) {
    const story_key = randomUUID();
    const earlier = new Set(items.map((item) => rows.get(itemKey(item))?.story_key));
    for (const { source_id, item_id } of items) {
      const key = itemKey({ source_id, item_id });
      if (!rows.has(key)) rows.set(key, { source_id, item_id, story_key });
    }
    for (const row of rows.values()) {
      if (row.story_key === story_key || earlier.has(row.story_key))
        changed.add(Object.assign(row, { story_key }));
    }
  }
  return [...changed];
}

export async function record(
  context: Context,
  topic: Topic,
  given: readonly DigestEntry[],
  options: RecordOptions,
  now = context.now(),
): Promise<RecordResult> {
  const { channel = DEFAULT_CHANNEL, id = `${iso(now)}-${randomUUID().slice(0, 8)}` } = options;
  await syncTopic(context, topic);
  const { entries, items } = await readTopic(context, topic, async (state, tx) => {
    const [last] = await earlierDigests(tx, topic.id, options);
    const entries = await entryItems(tx, state, given);
    return { entries, items: itemsToRemember(entries, await otherTellings(tx, state, entries.flat(), last, now)) };
  });

  const save = async (tx: WriteTx): Promise<RecordResult> => {
    // A digest recorded again keeps its place and its time, so a retry moves neither the window nor the cut-off.
    const existing = (await tx.digests(topic.id)).find((it) => it.channel === channel && it.digest_id === id);
    const digest =
      existing ?? (await tx.addDigest({ topic_id: topic.id, channel, digest_id: id, recorded_at: iso(now) }));
    await tx.setDigestItems(digest, items);
    const joined = entries.filter((named) => named.length > 1);
    if (joined.length > 0) await tx.declareItems(declarations(joined, await tx.declaredItems(topic.id)));
    return {
      topic_id: topic.id,
      channel,
      id,
      recorded: entries.filter((named) => named.length > 0).length,
      recorded_at: digest.recorded_at,
      replaced: existing !== undefined,
    };
  };
  return context.storage.write({ topic: topic.id }, save, { durable: true });
}
