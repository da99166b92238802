import { randomUUID } from 'node:crypto';
import type { Topic } from '../config/topic.js';
import type { Context } from '../context.js';
import type { Item, ItemKey } from '../items/types.js';
import { readTopic, syncTopic } from '../sources/sync.js';
import type { ReadTx, WriteTx } from '../storage/storage.js';
import { uniqueBy } from '../util/collections.js';
import { StoreError } from '../util/errors.js';
import { shorten } from '../util/text.js';
import { iso } from '../util/time.js';
import type { RecordOptions } from './candidates.js';
import { candidatesFor, DEFAULT_CHANNEL, earlierDigests } from './candidates.js';
import { groupStories } from './stories.js';
import type { DigestItem } from './types.js';

export interface RecordResult {
  topic_id: string;
  channel: string;
  id: string;
  recorded_at: string;
  /** How many events the digest has. */
  recorded: number;
  /** A digest with this id was there already. */
  replaced: boolean;
}

const itemKey = (item: ItemKey): string => `${item.source_id}\0${item.item_id}`;

/** The items behind the ids, each as it was when it had that id. */
async function deliveredItems(
  tx: ReadTx,
  topic: Topic,
  eventIds: readonly string[],
  candidates: Item[],
): Promise<Item[]> {
  const found = new Map(candidates.map((item) => [item.event_id, item]));
  const older = eventIds.filter((id) => !found.has(id));
  for (const item of older.length > 0 ? await tx.itemsByEventId(topic.id, older) : []) {
    if (!found.has(item.event_id)) found.set(item.event_id, item);
  }
  const unknown = eventIds.filter((id) => !found.has(id));
  if (unknown.length === 0) return eventIds.flatMap((id) => found.get(id) ?? []);
  throw new StoreError(
    'not_found',
    `No event ${shorten(unknown.join(', '), 200)} in ${topic.id}, so nothing was recorded.`,
  );
}

/** Each story's other tellings are remembered too. They stay repeats however their headlines change later. */
function itemsToRemember(delivered: Item[], candidates: Item[]): DigestItem[] {
  const keys = new Set(delivered.map(itemKey));
  const isDelivered = (item: Item): boolean => keys.has(itemKey(item));
  return groupStories(uniqueBy([...delivered, ...candidates], itemKey))
    .filter((members) => members.some(isDelivered))
    .flatMap((members, i) => members.map((item) => ({ ...item, story: i + 1, delivered: isDelivered(item) })));
}

export async function record(
  context: Context,
  topic: Topic,
  eventIds: readonly string[],
  options: RecordOptions,
): Promise<RecordResult> {
  const now = context.now();
  const { channel = DEFAULT_CHANNEL, id = `${iso(now)}-${randomUUID().slice(0, 8)}` } = options;
  await syncTopic(context, topic);
  const items = await readTopic(context, topic, async ({ sources }, tx) => {
    const [last] = await earlierDigests(tx, topic.id, options);
    const candidates = await candidatesFor(tx, sources, last, now);
    return itemsToRemember(await deliveredItems(tx, topic, eventIds, candidates), candidates);
  });

  const save = async (tx: WriteTx): Promise<RecordResult> => {
    // A digest recorded again keeps its place and its time, so a retry moves neither the window nor the cut-off.
    const existing = (await tx.digests(topic.id)).find((it) => it.channel === channel && it.digest_id === id);
    const digest =
      existing ?? (await tx.addDigest({ topic_id: topic.id, channel, digest_id: id, recorded_at: iso(now) }));
    await tx.setDigestItems(digest, items);
    const recorded = items.filter((item) => item.delivered).length;
    return {
      topic_id: topic.id,
      channel,
      id,
      recorded,
      recorded_at: digest.recorded_at,
      replaced: existing !== undefined,
    };
  };
  return context.storage.write({ topic: topic.id }, save, { durable: true });
}
