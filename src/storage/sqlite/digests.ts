import { and, desc, eq, getTableColumns, sql } from 'drizzle-orm';
import { keyed } from '../common.js';
import type { Digest } from '../rows/digests.js';
import type { DigestReads, DigestWrites } from '../storage.js';
import type { Connection } from './connection.js';
import { declaredItem, digest, digestItem, sourceItem as item, source } from './schema.js';
import { isAmong, param, params, prepared, rowParams } from './statements.js';

const insertItem = prepared((orm) => orm.insert(digestItem).values(rowParams(digestItem)).onConflictDoNothing());

const selectAppearances = prepared((orm) => {
  const { digest_seq, source_id, item_id, story, delivered } = digestItem;
  return orm
    .select({ digest_seq, source_id, item_id, story, delivered })
    .from(digestItem)
    .where(eq(digest_seq, param('digest_seq')));
});
const upsertDeclared = prepared((orm) => {
  const { source_id, item_id } = item;
  const ifStored = orm
    .select({ source_id, item_id, story_key: sql<string>`${param('story_key')}`.as('story_key') })
    .from(item)
    .where(and(eq(source_id, param('source_id')), eq(item_id, param('item_id'))));
  const target = [declaredItem.source_id, declaredItem.item_id];
  return orm
    .insert(declaredItem)
    .select(ifStored)
    .onConflictDoUpdate({ target, set: params(['story_key']) });
});

const numbersOf = (digests: readonly Digest[]): number[] => digests.map((each) => each.digest_seq);

export const digestOperations = (on: Connection): DigestReads & DigestWrites => ({
  digests: async (topicId) =>
    on.orm.select().from(digest).where(eq(digest.topic_id, topicId)).orderBy(desc(digest.digest_seq)).all(),

  async shownItems(digests) {
    const now = { event_id: item.event_id, title: item.title, url: item.url };
    const query = on.orm
      .select({ ...getTableColumns(digestItem), article_url: item.article_url, now })
      .from(digestItem)
      .leftJoin(item, and(eq(item.source_id, digestItem.source_id), eq(item.item_id, digestItem.item_id)))
      .where(isAmong(digestItem.digest_seq, numbersOf(digests)))
      .orderBy(desc(digestItem.digest_seq), digestItem.story, desc(digestItem.delivered), digestItem.position);
    return keyed(query.all());
  },

  async appearances(digests) {
    return digests.flatMap((each) => selectAppearances(on).all(each));
  },

  async declaredItems(topicId) {
    const inTopic = and(eq(source.source_id, declaredItem.source_id), eq(source.topic_id, topicId));
    return keyed(on.orm.select(getTableColumns(declaredItem)).from(declaredItem).innerJoin(source, inTopic).all());
  },

  async declareItems(items) {
    for (const each of items) upsertDeclared(on).run(each);
  },

  addDigest: async (given) => on.orm.insert(digest).values(given).returning().get(),

  async updateDigest({ digest_seq }, change) {
    on.orm.update(digest).set(change).where(eq(digest.digest_seq, digest_seq)).run();
  },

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
