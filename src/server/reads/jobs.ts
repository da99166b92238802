// The reads that take time in proportion to a whole topic, as the reading thread does them.
import type { Store } from '../../api.js';
import type { EventsOptions } from '../../exchange/events.js';
import { chunks } from '../../util/collections.js';
import type { StoreErrorCode } from '../../util/errors.js';
import { etagOf, isCached } from '../etag.js';

export interface EventsAnswer {
  etag: string;
  /** The JSON in pieces, or `null` if the client has it already. */
  body: Uint8Array<ArrayBuffer>[] | null;
}

const EVENTS_AT_ONCE = 500;

/** The tag is taken first, and from the sources alone: an item changes only with its source's generation. */
async function events(
  store: Store,
  topic: string,
  options: EventsOptions,
  ifNoneMatch: string | undefined,
): Promise<EventsAnswer> {
  const { topics, sources, problems } = await store.status(topic);
  const states = sources.map((it) => [
    it.source_id,
    it.name,
    it.status,
    it.generation,
    it.last_success_at,
    it.freshness === 'expired',
  ]);
  const etag = etagOf([topics, states, problems, options]);
  if (isCached(ifNoneMatch, etag)) return { etag, body: null };

  const { events: all, ...rest } = await store.events(topic, options);
  const encoder = new TextEncoder();
  // As one string, the answer would take twice its size again.
  const pieces = Array.from(chunks(all, EVENTS_AT_ONCE), (some, i) =>
    encoder.encode((i > 0 ? ',' : '') + JSON.stringify(some).slice(1, -1)),
  );
  return {
    etag,
    body: [encoder.encode(`${JSON.stringify(rest).slice(0, -1)},"events":[`), ...pieces, encoder.encode(']}')],
  };
}

export const jobsOn = (store: Store) => ({
  rank: store.digests.rank,
  timeline: store.threads.show,
  events: (topic: string, options: EventsOptions, ifNoneMatch: string | undefined) =>
    events(store, topic, options, ifNoneMatch),
});

export type Jobs = ReturnType<typeof jobsOn>;
export type JobReply = { result: unknown } | { code: StoreErrorCode | null; message: string };
