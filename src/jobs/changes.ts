import { itemsChanged, lastChange } from '../db/changes.js';
import { StoreError } from '../domain/errors.js';
import { type Event, toEvent } from '../domain/event.js';
import { shorten } from '../domain/text.js';
import type { Topic } from '../skrya/topic.js';
import type { Context } from './context.js';
import { readTopic } from './topic-state.js';

export interface ChangesResult {
  topic_id: string;
  /** New and updated items in commit order, each as it is now. */
  events: Event[];
  /** Pass it as `after` next time. */
  cursor: string;
  has_more: boolean;
}

const DEFAULT_LIMIT = 100;

export function changes(
  context: Context,
  topic: Topic,
  options: { after?: string; limit?: number },
): Promise<ChangesResult> {
  const { after = '0', limit = DEFAULT_LIMIT } = options;
  return readTopic(context, topic, ({ sources }) => {
    const last = lastChange(context.db);
    // A cursor from the future belongs to another database, or to this one before a restore. Going on would skip items.
    if (!/^\d{1,15}$/.test(after) || Number(after) > last) {
      throw new StoreError(
        'invalid_input',
        `"${shorten(after, 40)}" is not a cursor of this store. Leave it out to start again.`,
      );
    }
    const rows = itemsChanged(context.db, topic.id, Number(after), limit + 1);
    const page = rows.slice(0, limit);
    const has_more = rows.length > limit;
    const byId = new Map(sources.map((source) => [source.source_id, source]));
    const events = page.flatMap((item) => {
      const source = byId.get(item.source_id);
      return source ? [toEvent(item, source, topic.language)] : [];
    });
    return { topic_id: topic.id, events, cursor: String(has_more ? page.at(-1)?.change_seq : last), has_more };
  });
}
