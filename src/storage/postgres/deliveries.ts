import type { DeliveryReads, DeliveryWrites } from '../storage.js';
import { delivery } from './schema.js';
import type { Session } from './session.js';
import { matches, saveRows } from './statements.js';

export const deliveryOperations = (on: Session): DeliveryReads & DeliveryWrites => ({
  deliveries: async () => on.orm.select().from(delivery),

  saveDelivery: (state) => saveRows(on, delivery, ['delivery_id', 'topic_id'], [state]),

  async deleteDelivery(state) {
    await on.orm.delete(delivery).where(matches(delivery, ['delivery_id', 'topic_id'], [state]));
  },
});
