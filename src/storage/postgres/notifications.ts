import { isNull, max } from 'drizzle-orm';
import { keyed } from '../common.js';
import type { NotifyReads, NotifyWrites } from '../storage.js';
import { notification } from './schema.js';
import type { Session } from './session.js';
import { isAmong, saveRows } from './statements.js';

export const notifyOperations = (on: Session): NotifyReads & NotifyWrites => ({
  async notifications(which) {
    const rows = on.orm
      .select()
      .from(notification)
      .where(which === 'all' ? undefined : isNull(notification.ended_at));
    // Hosts that commit together may give out one serial, though never for one source.
    return keyed(await rows.orderBy(notification.serial, notification.id));
  },

  async notificationsOf(sources) {
    const rows = on.orm.select().from(notification).where(isAmong(notification.source_id, sources));
    return keyed(await rows.orderBy(notification.serial));
  },

  async lastNotificationSerial() {
    const [last] = await on.orm.select({ serial: max(notification.serial) }).from(notification);
    return last?.serial ?? 0;
  },

  saveNotifications: (rows) => saveRows(on, notification, ['id'], rows),

  async deleteNotifications(rows) {
    if (rows.length > 0)
      await on.orm.delete(notification).where(
        isAmong(
          notification.id,
          rows.map(({ id }) => id),
        ),
      );
  },
});
