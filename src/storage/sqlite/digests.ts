import { and, desc, eq, getTableColumns } from 'drizzle-orm';
import type { Digest } from '../../digests/types.js';
import { keyed } from '../rows.js';
import type { DigestReads, DigestWrites } from '../storage.js';
import type { Connection } from './connection.js';
import { digest, digestItem, sourceItem as item } from './schema.js';
import { isAmong, prepared, rowParams } from './statements.js';

const insertItem = prepared((orm) => orm.insert(digestItem).values(rowParams(digestItem)).onConflictDoNothing());

const numbersOf = (digests: readonly Digest[]): number[] => digests.map((each) => each.digest_seq);

export const digestOperations = (on: Connection): DigestReads & DigestWrites => ({
  digests: async (topicId) =>
    on.orm.select().from(digest).where(eq(digest.topic_id, topicId)).orderBy(desc(digest.digest_seq)).all(),

  async shownItems(digests) {
    const now = { event_id: item.event_id, title: item.title, url: item.url };
    const query = on.orm
      .select({ ...getTableColumns(digestItem), now })
      .from(digestItem)
      .leftJoin(item, and(eq(item.source_id, digestItem.source_id), eq(item.item_id, digestItem.item_id)))
      .where(isAmong(digestItem.digest_seq, numbersOf(digests)))
      .orderBy(desc(digestItem.digest_seq), digestItem.story);
    return keyed(query.all());
  },

  addDigest: async (given) => on.orm.insert(digest).values(given).returning().get(),

  async setDigestItems({ digest_seq }, items) {
    on.orm.delete(digestItem).where(eq(digestItem.digest_seq, digest_seq)).run();
    for (const each of items) insertItem(on).run({ ...each, digest_seq });
  },

  async deleteDigests(digests) {
    on.orm
      .delete(digest)
      .where(isAmong(digest.digest_seq, numbersOf(digests)))
      .run();
  },
});
