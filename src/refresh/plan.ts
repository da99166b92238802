import { PUSHED_TYPE } from '../config/source-schema.js';
import type { Topic } from '../config/topic.js';
import type { Context } from '../context/context.js';
import type { SkipReason } from '../context/options.js';
import { isActive } from '../sources/state.js';
import type { TopicState } from '../sources/sync.js';
import { reasonToWait } from '../sources/timing.js';
import type { Task } from './source-reader.js';

export interface PlannedTask extends Task {
  /** `null` if the source is to be fetched now. */
  skip: SkipReason | null;
}

function reasonToSkip(
  topic: Topic,
  { config, state }: Task,
  now: number,
  rest: { force: boolean; leaseNow: number },
): SkipReason | null {
  if (!isActive(state)) return 'disabled';
  if (config.type === PUSHED_TYPE) return 'pushed';
  if (topic.unknownTypes.has(config.type)) return 'no_adapter';
  return reasonToWait(state, now, { ...rest, timeoutMs: config.timeoutMs, secretHash: config.secretHash });
}

/** What to do with each valid entry of the topic's sources.json. */
export function planTopic(context: Context, { topic, sources }: TopicState, force: boolean): PlannedTask[] {
  const states = new Map(sources.map((state) => [state.id, state]));
  const [now, leaseNow] = [context.now(), context.sharedNow()];
  return topic.sources.flatMap((config) => {
    const state = states.get(config.id);
    return state ? { config, state, skip: reasonToSkip(topic, { config, state }, now, { force, leaseNow }) } : [];
  });
}

export const adapterWarnings = (tasks: PlannedTask[]): string[] =>
  tasks
    .filter(({ skip }) => skip === 'no_adapter')
    .map(
      ({ config, state }) =>
        `${state.source_id} was skipped: no adapter is registered for the type "${config.type}".`,
    );

/** Sources that worked last time, and are not being fetched. */
export function healthyAmong(tasks: PlannedTask[]): PlannedTask[] {
  const isIdle = ({ skip }: PlannedTask): boolean => skip === null || skip === 'not_due';
  const worked = ({ state }: PlannedTask): boolean => state.last_success_at !== null && state.error_count === 0;
  return tasks.filter((task) => isIdle(task) && worked(task));
}
