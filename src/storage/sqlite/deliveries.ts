import { and, eq } from 'drizzle-orm';
import type { DeliveryReads, DeliveryWrites } from '../storage.js';
import type { Connection } from './connection.js';
import { delivery } from './schema.js';
import { prepared } from './statements.js';

const selectAll = prepared((orm) => orm.select().from(delivery));

export const deliveryOperations = (on: Connection): DeliveryReads & DeliveryWrites => ({
  deliveries: async () => selectAll(on).all({}),

  async saveDelivery(state) {
    const target = [delivery.delivery_id, delivery.topic_id];
    on.orm.insert(delivery).values(state).onConflictDoUpdate({ target, set: state }).run();
  },

  async deleteDelivery({ delivery_id, topic_id }) {
    on.orm
      .delete(delivery)
      .where(and(eq(delivery.delivery_id, delivery_id), eq(delivery.topic_id, topic_id)))
      .run();
  },
});
