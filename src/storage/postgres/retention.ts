import type { RetentionReads, RetentionWrites } from '../storage.js';
import { retention } from './schema.js';
import type { Session } from './session.js';
import { saveRows } from './statements.js';

export const retentionOperations = (on: Session): RetentionReads & RetentionWrites => ({
  async retention() {
    const rows = await on.orm.select().from(retention);
    return Object.fromEntries(rows.map(({ name, value }) => [name, value]));
  },

  async saveRetention(values) {
    const rows = Object.entries(values).map(([name, value]) => ({ name, value }));
    await saveRows(on, retention, ['name'], rows);
  },
});
