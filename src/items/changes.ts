import type { Topic } from '../config/topic.js';
import type { Context } from '../context/context.js';
import { readTopic } from '../sources/sync.js';
import { StoreError } from '../util/errors.js';
import { shorten } from '../util/text.js';
import type { StoreEvent } from './event.js';
import { toEvents } from './event.js';

export interface ChangedEvent extends StoreEvent {
  /** It came with its source's first fetch, so it may be of any age. */
  backlog: boolean;
}

export interface ChangesResult {
  topic_id: string;
  /** New and updated items in commit order, each as it is now. */
  events: ChangedEvent[];
  /** Pass it as `after` next time. */
  cursor: string;
  has_more: boolean;
}

const DEFAULT_LIMIT = 100;

export interface ChangesOptions {
  /** The cursor of the previous page. */
  after?: string;
  /** 100 by default. */
  limit?: number;
}

export function changes(context: Context, topic: Topic, options: ChangesOptions): Promise<ChangesResult> {
  const { after = '0', limit = DEFAULT_LIMIT } = options;
  return readTopic(context, topic, async ({ sources }, tx) => {
    const last = await tx.lastChange();
    // A cursor from the future belongs to another database, or to this one before a restore. Going on would skip items.
    if (!/^\d{1,15}$/.test(after) || Number(after) > last) {
      throw new StoreError(
        'invalid_input',
        `"${shorten(after, 40)}" is not a cursor of this store. Leave it out to start again.`,
      );
    }
    const items = await tx.changedItems(topic.id, Number(after), limit + 1);
    const page = items.slice(0, limit);
    const has_more = items.length > limit;
    const cursor = String(has_more ? page.at(-1)?.change_seq : last);
    const events = toEvents(page, sources, topic.language).map((event, i) => ({
      ...event,
      backlog: page[i]?.backlog === true,
    }));
    return { topic_id: topic.id, events, cursor, has_more };
  });
}
