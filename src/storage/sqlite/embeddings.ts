import { and, eq, sql } from 'drizzle-orm';
import * as queries from '../embedding-queries.js';
import type { EmbeddingReads, EmbeddingWrites } from '../storage.js';
import type { Connection } from './connection.js';
import { embedding, embeddingModel } from './schema.js';
import { isAmong, param, prepared, rowParams } from './statements.js';

const insert = prepared((orm) => orm.insert(embedding).values(rowParams(embedding)));
const remove = prepared((orm) =>
  orm
    .delete(embedding)
    .where(and(eq(embedding.model, param('model')), eq(embedding.text_hash, param('text_hash')))),
);

export const embeddingOperations = (on: Connection): EmbeddingReads & EmbeddingWrites => ({
  modelState: async (model) => on.orm.select().from(embeddingModel).where(eq(embeddingModel.model, model)).get(),
  vectors: async (space, hashes) => on.orm.all(queries.vectors(space, isAmong(sql`text_hash`, hashes))),
  itemVectors: async (space, changes) => on.orm.all(queries.itemVectors(space, isAmong(sql`change_seq`, changes))),
  unembeddedTexts: async (space, since) => on.orm.all(queries.unembeddedTexts(space, since)),

  async unusedEmbeddings() {
    const hasAny = on.sqlite.prepare('SELECT 1 FROM embedding LIMIT 1').get();
    return hasAny ? on.orm.all(queries.UNUSED_EMBEDDINGS) : [];
  },

  async saveModelState(state) {
    on.orm
      .insert(embeddingModel)
      .values(state)
      .onConflictDoUpdate({ target: embeddingModel.model, set: state })
      .run();
  },

  async saveEmbeddings(rows) {
    for (const row of rows) {
      remove(on).run(row);
      insert(on).run(row);
    }
  },

  async deleteEmbeddings(keys) {
    for (const key of keys) remove(on).run(key);
  },
});
