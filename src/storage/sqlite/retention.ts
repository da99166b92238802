import type { RetentionReads, RetentionWrites } from '../storage.js';
import type { Connection } from './connection.js';
import { retention } from './schema.js';
import { prepared } from './statements.js';

const selectAll = prepared((orm) => orm.select().from(retention));

export const retentionOperations = (on: Connection): RetentionReads & RetentionWrites => ({
  async retention() {
    const rows = selectAll(on).all({});
    return Object.fromEntries(rows.map(({ name, value }) => [name, value]));
  },

  async saveRetention(values) {
    for (const [name, value] of Object.entries(values))
      on.orm
        .insert(retention)
        .values({ name, value })
        .onConflictDoUpdate({ target: retention.name, set: { value } })
        .run();
  },
});
