import { eq, type SQL, sql } from 'drizzle-orm';
import * as queries from '../embedding-queries.js';
import type { EmbeddingKey, UnembeddedText } from '../rows/embeddings.js';
import type { EmbeddingReads, EmbeddingWrites } from '../storage.js';
import { embedding, embeddingModel } from './schema.js';
import type { Session } from './session.js';
import { isAmong, matches, saveRows } from './statements.js';

/** Rows travel as JSON, where PostgreSQL writes bytes as `\x` and hexadecimal digits. */
export function withVectorAsText<Row extends object>(row: Row): Row {
  return 'vector' in row && Buffer.isBuffer(row.vector)
    ? { ...row, vector: `\\x${row.vector.toString('hex')}` }
    : row;
}

export function withVectorAsBytes(row: object): object {
  return 'vector' in row && typeof row.vector === 'string'
    ? { ...row, vector: Buffer.from(row.vector.slice(2), 'hex') }
    : row;
}

const rowsOf = async <Row>(on: Session, query: SQL): Promise<Row[]> => (await on.orm.execute(query)).rows as Row[];

export const embeddingOperations = (on: Session): EmbeddingReads & EmbeddingWrites => ({
  modelState: async (model) =>
    (await on.orm.select().from(embeddingModel).where(eq(embeddingModel.model, model)))[0],
  vectors: (space, hashes) => rowsOf(on, queries.vectors(space, isAmong(sql`text_hash`, hashes))),

  async itemVectors(space, changes) {
    const query = queries.itemVectors(space, isAmong(sql`change_seq`, changes));
    const rows = await rowsOf<{ change_seq: string; vector: Buffer }>(on, query);
    return rows.map(({ change_seq, vector }) => ({ change_seq: Number(change_seq), vector }));
  },

  async unembeddedTexts(space, since) {
    const rows = await rowsOf<Record<keyof UnembeddedText, string>>(on, queries.unembeddedTexts(space, since));
    return rows.map((row) => ({ ...row, change_seq: Number(row.change_seq), refusals: Number(row.refusals) }));
  },

  async unusedEmbeddings() {
    const any = await rowsOf(on, sql`SELECT 1 FROM embedding LIMIT 1`);
    return any.length > 0 ? rowsOf<EmbeddingKey>(on, queries.UNUSED_EMBEDDINGS) : [];
  },

  saveModelState: (state) => saveRows(on, embeddingModel, ['model'], [state]),
  saveEmbeddings: (rows) => saveRows(on, embedding, ['model', 'text_hash'], rows.map(withVectorAsText)),

  async deleteEmbeddings(keys) {
    await on.orm.delete(embedding).where(matches(embedding, ['model', 'text_hash'], keys));
  },
});
