// Everything here runs inside a transaction of the caller's.
import { and, desc, eq, gte, inArray, ne, or, sql } from 'drizzle-orm';
import { groupBy } from '../domain/collections.js';
import { IMPORTED_GENERATION } from '../domain/event.js';
import type { Article } from '../domain/stories.js';
import type { Database } from './database.js';
import { ITEM_COLUMNS } from './items.js';
import { digest, digestItem, formerEvent, sourceItem as item, source } from './schema.js';
import { param, prepared, rowParams } from './statements.js';

export interface DigestKey {
  topic_id: string;
  channel: string;
  digest_id: string;
}

const CANDIDATE_COLUMNS = {
  ...ITEM_COLUMNS,
  source_id: item.source_id,
  link_shared: item.link_shared,
  backlog: item.backlog,
  rank: item.rank,
};

const statements = prepared((orm) => ({
  candidates: orm
    .select(CANDIDATE_COLUMNS)
    .from(item)
    .where(
      and(
        eq(item.source_id, param('sourceId')),
        sql`${item.generation} > ${IMPORTED_GENERATION}`,
        or(eq(item.generation, param('current')), gte(item.last_seen_at, param('since'))),
      ),
    ),
  remember: orm.insert(digestItem).values(rowParams(digestItem)).onConflictDoNothing(),
}));

export type CandidateRow = ReturnType<ReturnType<typeof statements>['candidates']['all']>[number];

/** A source's items of generation `current`, and those seen since `since`: newest first, then in feed order. */
export function candidateItems(
  db: Database,
  sourceId: string,
  current: number | null,
  since: string,
): CandidateRow[] {
  return statements(db)
    .candidates.all({ sourceId, current, since })
    .sort((a, b) => b.generation - a.generation || a.rank - b.rank);
}

/** The channel's newest digests, leaving out the one with the key's own id. */
export function otherDigests(db: Database, key: DigestKey, limit: number): (typeof digest.$inferSelect)[] {
  const others = and(
    eq(digest.topic_id, key.topic_id),
    eq(digest.channel, key.channel),
    ne(digest.digest_id, key.digest_id),
  );
  return db.orm.select().from(digest).where(others).orderBy(desc(digest.digest_seq)).limit(limit).all();
}

/** The stories of those digests, newest first. An item that has changed is there as shown, and then as it is now. */
export function storiesShown(db: Database, digestSeqs: number[]): Article[][] {
  const rows = db.orm
    .select({ shown: digestItem, now: { title: item.title, url: item.url } })
    .from(digestItem)
    .leftJoin(
      item,
      and(
        eq(item.source_id, digestItem.source_id),
        eq(item.item_id, digestItem.item_id),
        ne(item.event_id, digestItem.event_id),
      ),
    )
    .where(inArray(digestItem.digest_seq, digestSeqs))
    .orderBy(desc(digestItem.digest_seq))
    .all();
  const articles = rows.flatMap(({ shown, now }) => (now ? [shown, { ...shown, ...now }] : [shown]));
  return [...groupBy(articles, (row) => `${row.digest_seq}/${row.story}`).values()];
}

/** The items that have, or once had, these event ids. Each comes with the id asked for and its content hash then. */
export function itemsByEventId(db: Database, topicId: string, eventIds: string[]): CandidateRow[] {
  if (eventIds.length === 0) return [];
  const ofTopic = and(eq(source.source_id, item.source_id), eq(source.topic_id, topicId));
  const present = db.orm
    .select(CANDIDATE_COLUMNS)
    .from(item)
    .innerJoin(source, ofTopic)
    .where(inArray(item.event_id, eventIds));
  const former = db.orm
    .select({ ...CANDIDATE_COLUMNS, event_id: formerEvent.event_id, content_hash: formerEvent.content_hash })
    .from(formerEvent)
    .innerJoin(item, and(eq(item.source_id, formerEvent.source_id), eq(item.item_id, formerEvent.item_id)))
    .innerJoin(source, ofTopic)
    .where(inArray(formerEvent.event_id, eventIds));
  return [...present.orderBy(desc(item.generation)).all(), ...former.all()];
}

/** A digest recorded again keeps its place and its time, so a retry moves neither the window nor the cut-off. */
export function saveDigest(
  db: Database,
  key: DigestKey,
  now: string,
  stories: (Article & { delivered: boolean })[][],
): { recorded_at: string; replaced: boolean } {
  const same = and(
    eq(digest.topic_id, key.topic_id),
    eq(digest.channel, key.channel),
    eq(digest.digest_id, key.digest_id),
  );
  const existing = db.orm.select().from(digest).where(same).get();
  const { digest_seq, recorded_at } =
    existing ??
    db.orm
      .insert(digest)
      .values({ ...key, recorded_at: now })
      .returning()
      .get();
  db.orm.delete(digestItem).where(eq(digestItem.digest_seq, digest_seq)).run();
  for (const [story, members] of stories.entries()) {
    for (const member of members) statements(db).remember.run({ ...member, digest_seq, story: story + 1 });
  }
  return { recorded_at, replaced: existing !== undefined };
}
