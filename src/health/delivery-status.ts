import type { Delivery, DeliveryFormat } from '../config/deliveries.js';
import { wantsTopic } from '../config/notify-targets.js';
import { dueTime } from '../config/schedule.js';
import type { Topic } from '../config/topic.js';
import type { Context } from '../context/context.js';
import { iso } from '../util/time.js';

/** How one entry of `deliver` is going, for one of its topics. */
export interface DeliveryStatus {
  id: string;
  topic_id: string;
  format: DeliveryFormat;
  timezone: string;
  /** When a whole briefing last arrived. */
  last_sent_at: string | null;
  /** When the next one is made. It lies in the past while that is due, and is `null` for one that is sent by hand. */
  next_at: string | null;
  /** Whether a briefing is still on its way, and when it is next tried if it has failed. */
  pending: boolean;
  retry_at: string | null;
  /** These two are `null` unless the last try failed. */
  last_error: string | null;
  failing_since: string | null;
}

export async function deliveryStatuses(
  context: Context,
  deliveries: Delivery[],
  topics: Topic[],
): Promise<DeliveryStatus[]> {
  const states = deliveries.length > 0 ? await context.storage.read((tx) => tx.deliveries()) : [];
  const statusOf = ({ id, format, schedule }: Delivery, topic: Topic): DeliveryStatus => {
    const state = states.find((it) => it.delivery_id === id && it.topic_id === topic.id);
    const next = dueTime(schedule, state, context.now());
    return {
      id,
      topic_id: topic.id,
      format,
      timezone: schedule.timeZone ?? new Intl.DateTimeFormat().resolvedOptions().timeZone,
      last_sent_at: state?.last_sent_at ?? null,
      next_at: next === null ? null : iso(next),
      pending: Boolean(state?.briefing),
      retry_at: state?.briefing ? state.next_try_at : null,
      last_error: state?.last_failure ?? null,
      failing_since: state?.failing_since ?? null,
    };
  };
  return deliveries.flatMap((delivery) =>
    topics.filter((topic) => wantsTopic(delivery, topic)).map((topic) => statusOf(delivery, topic)),
  );
}
