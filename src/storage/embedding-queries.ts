// The queries on vectors that both databases take word for word.
import { type SQL, sql } from 'drizzle-orm';
import type { VectorSpace } from './rows/embeddings.js';

export const unembeddedTexts = ({ model, dimensions }: VectorSpace, since: string): SQL => sql`
  SELECT i.content_hash AS text_hash, max(i.change_seq) AS change_seq, coalesce(max(e.refusals), 0) AS refusals
  FROM source s CROSS JOIN source_item i
  LEFT JOIN embedding e ON e.model = ${model} AND e.text_hash = i.content_hash
  WHERE i.source_id = s.source_id AND s.enabled AND s.removed_at IS NULL AND i.imported_at IS NULL
    AND (i.generation = s.generation OR i.last_seen_at >= ${since})
    AND (e.vector IS NULL OR e.dimensions <> ${dimensions})
  GROUP BY i.content_hash
  ORDER BY max(coalesce(i.published_at, i.first_seen_at)) DESC, max(i.change_seq)`;

/** EXCEPT reads each table once, and so needs no index on the items' hashes. */
export const UNUSED_EMBEDDINGS = sql`
  SELECT model, text_hash FROM embedding WHERE text_hash IN (
    SELECT text_hash FROM embedding
    EXCEPT SELECT content_hash FROM source_item
    EXCEPT SELECT content_hash FROM digest_item)`;

/** `isWanted` is a condition on `text_hash`. */
export const vectors = ({ model, dimensions }: VectorSpace, isWanted: SQL): SQL => sql`
  SELECT text_hash, vector FROM embedding
  WHERE model = ${model} AND dimensions = ${dimensions} AND vector IS NOT NULL AND ${isWanted}`;

/** `isWanted` is a condition on `change_seq`. */
export const itemVectors = ({ model, dimensions }: VectorSpace, isWanted: SQL): SQL => sql`
  SELECT change_seq, vector FROM source_item i CROSS JOIN embedding e
  WHERE model = ${model} AND e.text_hash = i.content_hash AND dimensions = ${dimensions} AND vector IS NOT NULL
    AND ${isWanted}`;
