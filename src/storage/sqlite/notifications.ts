import { eq, isNull, max } from 'drizzle-orm';
import type { NotifyReads, NotifyWrites } from '../storage.js';
import type { Connection } from './connection.js';
import { notification } from './schema.js';
import { param, prepared, rowParams } from './statements.js';

const selectAll = prepared((orm) => orm.select().from(notification).orderBy(notification.serial));
const selectPending = prepared((orm) =>
  orm.select().from(notification).where(isNull(notification.ended_at)).orderBy(notification.serial),
);
const selectOfSource = prepared((orm) =>
  orm
    .select()
    .from(notification)
    .where(eq(notification.source_id, param('source_id')))
    .orderBy(notification.serial),
);
const selectLastSerial = prepared((orm) => orm.select({ serial: max(notification.serial) }).from(notification));
const insert = prepared((orm) => orm.insert(notification).values(rowParams(notification)));
const remove = prepared((orm) => orm.delete(notification).where(eq(notification.id, param('id'))));

export const notifyOperations = (on: Connection): NotifyReads & NotifyWrites => ({
  notifications: async (which) => (which === 'all' ? selectAll : selectPending)(on).all({}),
  notificationsOf: async (sources) => sources.flatMap((source_id) => selectOfSource(on).all({ source_id })),
  lastNotificationSerial: async () => selectLastSerial(on).all({})[0]?.serial ?? 0,

  async saveNotifications(rows) {
    for (const row of rows) {
      remove(on).run(row);
      insert(on).run(row);
    }
  },

  async deleteNotifications(rows) {
    for (const row of rows) remove(on).run(row);
  },
});
