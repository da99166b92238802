import type { Topic } from '../config/topic.js';
import { sourceIdIn } from '../config/topic.js';
import type { Context } from '../context/context.js';
import { isCurrent, latestRefs, toEvents } from '../items/event.js';
import { isActive } from '../sources/state.js';
import { readTopic, requireSource } from '../sources/sync.js';
import type { ConfigProblem } from '../util/errors.js';
import type { EventsFile } from './layouts.js';
import { eventsHeader } from './layouts.js';

export interface EventsResult extends EventsFile {
  problems: ConfigProblem[];
}

export interface EventsOptions {
  /** Only the source with this id. */
  source?: string;
}

/** The current events, as latest-ingest.json would hold them if it were written now. */
export function currentEvents(context: Context, topic: Topic, { source }: EventsOptions): Promise<EventsResult> {
  return readTopic(context, topic, async ({ sources }, tx) => {
    const now = context.now();
    const chosen =
      source === undefined ? sources : [requireSource(sources, topic.id, sourceIdIn([topic], source))];
    const refs = await latestRefs(
      tx,
      chosen.filter((state) => isCurrent(state, now)),
    );
    const events = toEvents(await tx.items(refs), chosen, topic.language);
    return { ...eventsHeader(topic.id, chosen.filter(isActive), now), events, problems: topic.problems };
  });
}
