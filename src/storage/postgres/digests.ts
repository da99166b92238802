import type { SQL } from 'drizzle-orm';
import { and, desc, eq, getTableColumns } from 'drizzle-orm';
import { keyed } from '../common.js';
import type { Digest } from '../rows/digests.js';
import type { DigestReads, DigestWrites } from '../storage.js';
import { declaredItem, digest, digestItem, sourceItem as item, source } from './schema.js';
import type { Session } from './session.js';
import { insertRows, isAmong, KEEP_OLD, matches, saveRows } from './statements.js';

const numbersOf = (digests: readonly Digest[]): number[] => digests.map((each) => each.digest_seq);
const isIn = (digests: readonly Digest[]): SQL => isAmong(digestItem.digest_seq, numbersOf(digests));

export const digestOperations = (on: Session): DigestReads & DigestWrites => ({
  digests: async (topicId) =>
    on.orm.select().from(digest).where(eq(digest.topic_id, topicId)).orderBy(desc(digest.digest_seq)),

  async shownItems(digests) {
    const now = { event_id: item.event_id, title: item.title, url: item.url };
    const query = on.orm
      .select({ ...getTableColumns(digestItem), article_url: item.article_url, now })
      .from(digestItem)
      .leftJoin(item, and(eq(item.source_id, digestItem.source_id), eq(item.item_id, digestItem.item_id)))
      .where(isIn(digests))
      .orderBy(desc(digestItem.digest_seq), digestItem.story, desc(digestItem.delivered), digestItem.position);
    return keyed(await query);
  },

  async appearances(digests) {
    const { digest_seq, source_id, item_id, story, delivered } = digestItem;
    return keyed(
      await on.orm
        .select({ digest_seq, source_id, item_id, story, delivered })
        .from(digestItem)
        .where(isIn(digests)),
    );
  },

  async declaredItems(topicId) {
    const inTopic = and(eq(source.source_id, declaredItem.source_id), eq(source.topic_id, topicId));
    return keyed(await on.orm.select(getTableColumns(declaredItem)).from(declaredItem).innerJoin(source, inTopic));
  },

  async declareItems(items) {
    if (items.length === 0) return;
    const { source_id, item_id } = item;
    const stored = await on.orm
      .select({ source_id, item_id })
      .from(item)
      .where(matches(item, ['source_id', 'item_id'], items));
    const keys = new Set(stored.map((it) => it.source_id + it.item_id));
    await saveRows(
      on,
      declaredItem,
      ['source_id', 'item_id'],
      items.filter((it) => keys.has(it.source_id + it.item_id)),
    );
  },

  addDigest: async (given) => (await on.orm.insert(digest).values(given).returning())[0] as Digest,

  async updateDigest({ digest_seq }, change) {
    await on.orm.update(digest).set(change).where(eq(digest.digest_seq, digest_seq));
  },

  async setDigestItems({ digest_seq }, items) {
    await on.orm.delete(digestItem).where(eq(digestItem.digest_seq, digest_seq));
    await insertRows(
      on,
      digestItem,
      items.map((each) => ({ ...each, digest_seq })),
      KEEP_OLD,
    );
  },

  async deleteDigests(digests) {
    if (digests.length > 0) await on.orm.delete(digest).where(isAmong(digest.digest_seq, numbersOf(digests)));
  },
});
