import { rss } from './feeds.js';
import { START, world } from './root.js';

/** A feed of headlines, or of items. Each has its own link, and is dated `at` unless it says otherwise. */
export const headlines = (id, items, at = START) =>
  rss(
    items.map((given) => {
      const item = typeof given === 'string' ? { title: given } : given;
      return { link: `https://${id}.example/${encodeURIComponent(item.guid ?? item.title)}`, date: at, ...item };
    }),
  );

/** A refreshed store. `outlets` maps each source's id to its headlines. */
export async function newsroom(outlets, options = {}) {
  const w = await world(
    Object.fromEntries(Object.entries(outlets).map(([id, items]) => [id, headlines(id, items)])),
    options,
  );
  await w.refresh();
  const rank = async (given = {}) => (await w.store.digests.rank('news', given)).events;
  return {
    ...w,
    rank,
    ranked: async (given = {}) => (await rank(given)).map(({ title }) => title),
    deliver: async (given = {}) =>
      w.store.digests.record(
        'news',
        (await rank(given)).map((event) => event.event_id),
      ),
    idOf: async (title) => (await w.store.events('news')).events.find((event) => event.title === title).event_id,
    /** After `wait`, these sources have these headlines. */
    async publish(wait, changed) {
      w.clock.advance(wait);
      for (const [id, items] of Object.entries(changed)) w.serve(id, headlines(id, items, w.clock.now));
      await w.force();
    },
  };
}
