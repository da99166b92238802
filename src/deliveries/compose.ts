// Chooses a delivery's stories, and writes its briefing. Nothing is stored here.
import type { Delivery } from '../config/deliveries.js';
import type { Topic } from '../config/topic.js';
import type { Context } from '../context/context.js';
import type { SourcedItem } from '../digests/candidates.js';
import { lastOfEarlierReading } from '../digests/candidates.js';
import { periodOf } from '../digests/period.js';
import { rank } from '../digests/rank.js';
import { healthNote, itemsToRemember } from '../digests/record.js';
import { inSections } from '../digests/sections.js';
import { itemsWithIds, otherTellings } from '../digests/tellings.js';
import type { RankedEvent } from '../digests/types.js';
import type { TopicState } from '../sources/sync.js';
import { readTopic } from '../sources/sync.js';
import type { Digest, DigestItem, DigestNotes } from '../storage/rows/digests.js';
import type { ReadTx } from '../storage/storage.js';
import { iso } from '../util/time.js';
import type { Briefing } from './briefing.js';
import { briefingOf, headingOf, MOST_RELATED } from './briefing.js';

export interface Composition {
  briefing: Briefing;
  items: DigestItem[];
  notes: Pick<DigestNotes, 'heading' | 'health'>;
}

/** Ranked beyond the limit, to take the place of those that turn out to be old or told elsewhere. */
const SPARE_STORIES = 100;
/** That of a story which is two days old. */
const LEAST_FRESHNESS = 1 / 9;

/** Feeds keep items for months. Without this, a quiet day's digest would work through them. */
const isNews = (event: RankedEvent, last: Digest | undefined): boolean =>
  last === undefined || event.first_seen_at > last.recorded_at || event.why.freshness >= LEAST_FRESHNESS;

/** The best, with each story once: as an entry, or as a related line under one. */
function choose(ranked: RankedEvent[], limit: number): RankedEvent[] {
  const chosen: RankedEvent[] = [];
  const told = new Set<string>();
  for (const event of ranked) {
    if (chosen.length === limit) break;
    if (told.has(event.event_id)) continue;
    const related = event.related.filter(({ event_id }) => !told.has(event_id)).slice(0, MOST_RELATED);
    for (const { event_id } of [event, ...related]) told.add(event_id);
    chosen.push({ ...event, related });
  }
  return chosen;
}

async function itemsOf(
  tx: ReadTx,
  state: TopicState,
  events: RankedEvent[],
  last: Digest | undefined,
  now: number,
): Promise<DigestItem[]> {
  const ids = events.flatMap((event) => [event, ...event.related, ...event.also_in].map((it) => it.event_id));
  const byId = await itemsWithIds(tx, state, ids, ', so nothing was sent');
  const itemOf = ({ event_id }: { event_id: string }): SourcedItem => byId.get(event_id) as SourcedItem;
  const entries = events.map((event) => ({
    named: [itemOf(event)],
    related: event.related.map(itemOf),
    details: event,
  }));
  const others = await otherTellings(
    tx,
    state,
    entries.flatMap(({ named, related }) => [...named, ...related]),
    last,
    now,
  );
  // In a review or a large topic, that search may miss some of what the ranking merged.
  for (const event of events) {
    const merged = event.also_in.map((other) => ({ item: itemOf(other), match: other.match }));
    others.set(itemOf(event), [...merged, ...(others.get(itemOf(event)) ?? [])]);
  }
  return itemsToRemember(entries, others);
}

/** `digests` are the channel's, newest first. Resolves to `null` if nothing is new. */
export async function compose(
  context: Context,
  { channel, limit, since, schedule }: Delivery,
  topic: Topic,
  digests: Digest[],
): Promise<Composition | null> {
  const now = context.now();
  const options = { channel, since, once: true, repeats: 'updates' as const, limit: limit + SPARE_STORIES };
  const { events } = await rank(context, topic, options);
  const lastWhole = digests.find((digest) => !digest.cut_short);
  const chosen = choose(
    events.filter((event) => isNews(event, lastWhole)),
    limit,
  );
  if (chosen.length === 0) return null;

  // Recorded in the order of the sections, so that the numbers that the reader sees are those of `item --number`.
  const inOrder = inSections(chosen, topic.language).flatMap((section) => section.events);
  const period = periodOf({ since }, now);
  const heading = headingOf(topic, {
    at: now,
    since: period ? Date.parse(period.since) : undefined,
    timeZone: schedule.timeZone,
  });
  return readTopic(context, topic, async (state, tx) => {
    const items = await itemsOf(tx, state, inOrder, lastOfEarlierReading(digests, now), now);
    const notes = { heading, health: healthNote(state, now) };
    return { items, notes, briefing: briefingOf(state, { ...notes, recorded_at: iso(now) }, items) };
  });
}
