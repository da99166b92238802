// Sends what the schedules say is due, and tries again what failed.
import type { Delivery } from '../config/deliveries.js';
import { readDeliveries } from '../config/deliveries.js';
import { wantsTopic } from '../config/notify-targets.js';
import { dueTime } from '../config/schedule.js';
import { PUSHED_TYPE } from '../config/source-schema.js';
import type { Topic } from '../config/topic.js';
import type { Context } from '../context/context.js';
import { isActive } from '../sources/state.js';
import { selectTopics } from '../sources/sync.js';
import type { DeliveryState } from '../storage/rows/deliveries.js';
import type { SourceState } from '../storage/rows/sources.js';
import { linkedAbort } from '../util/abort.js';
import { messageOf } from '../util/errors.js';
import { HOUR, isAhead } from '../util/time.js';
import { sendClaimed } from './outbox.js';
import { changeState, claimWaiting, freezeNew, isTimeToRetry } from './start.js';
import type { Job } from './state.js';
import { currentState, isWorthFinishing, storedState } from './state.js';

export interface DueOptions {
  /** Whether the topic's sources have just been fetched, as far as they were due. The others only get their retries. */
  isFresh: (topic: Topic) => boolean;
  signal?: AbortSignal;
}

/** A few sources are too few to prove an outage. Their lookups fail instead, until they count as degraded. */
const seemsCutOff = (state: SourceState): boolean =>
  state.offline_reason !== null || (state.status === 'ok' && state.last_error_kind === 'dns');

/**
 * Whether ranking now would find nothing new only because the news has yet to come in: the machine has woken up
 * with no network, or another process is still fetching a source that is hours behind.
 */
async function isNewsOnItsWay(context: Context, topic: Topic): Promise<boolean> {
  const sources = await context.storage.read((tx) => tx.sourcesOf(topic.id));
  const fetched = sources.filter((state) => isActive(state) && state.type !== PUSHED_TYPE);
  const isCatchingUp = ({ refresh_locked_until, fetched_at }: SourceState): boolean =>
    isAhead(refresh_locked_until, context.sharedNow()) && !isAhead(fetched_at, context.now() - HOUR);
  // A proxy may be down for days while the other sources have news.
  const isOnline = fetched.some(({ last_success_at }) => isAhead(last_success_at, context.now() - HOUR));
  return fetched.some(isCatchingUp) || (!isOnline && fetched.filter(seemsCutOff).length * 2 > fetched.length);
}

function failureWarning({ delivery, topic }: Job, state: DeliveryState): string[] {
  if (state.last_failure === null) return [];
  const outcome = state.briefing === null ? 'failed' : 'failed, and will be tried again';
  return [`The delivery ${delivery.id} (${delivery.format}) of ${topic.id} ${outcome}: ${state.last_failure}`];
}

async function runJob(
  context: Context,
  job: Job,
  stored: DeliveryState | undefined,
  options: Required<DueOptions>,
): Promise<string[]> {
  const { delivery, topic } = job;
  const isDue = (state: DeliveryState): boolean =>
    (dueTime(delivery.schedule, state, context.now()) ?? Infinity) <= context.now();
  let state = currentState(stored, job, context.now());
  // From now on its times count, even those that pass while no process runs.
  if (state.schedule !== stored?.schedule || state.handled_until !== stored.handled_until)
    await changeState(context, job, async (current) => current);

  if (isDue(state) && options.isFresh(topic) && !(await isNewsOnItsWay(context, topic))) {
    const made = await freezeNew(context, job, { isDue, isScheduled: true });
    if (typeof made === 'string') return [];
    state = made.state;
  }
  // After a long sleep, the briefing that is about to be made stands in for the old one.
  if (isDue(state) && !isWorthFinishing(state, context.now())) return [];
  if (state.briefing === null || !(await context.storage.read((tx) => isTimeToRetry(context, job, state, tx))))
    return [];
  const mine = await claimWaiting(context, job, (current, tx) => isTimeToRetry(context, job, current, tx));
  return mine ? failureWarning(job, await sendClaimed(context, job, mine, options.signal)) : [];
}

/** One topic after the other, so that their parts do not mingle in the chat. */
async function runDelivery(
  context: Context,
  delivery: Delivery,
  states: DeliveryState[],
  options: Required<DueOptions>,
): Promise<string[]> {
  const warnings: string[] = [];
  for (const topic of selectTopics(context).filter((it) => !it.unreadable && wantsTopic(delivery, it))) {
    if (options.signal.aborted) break;
    const job = { delivery, topic };
    try {
      warnings.push(...(await runJob(context, job, storedState(states, job), options)));
    } catch (error) {
      warnings.push(`The delivery ${delivery.id} of ${topic.id} is still to be sent: ${messageOf(error)}`);
    }
  }
  return warnings;
}

/** Resolves to a warning for each delivery that failed. What is due stays so, whatever goes wrong. */
export async function deliverDue(context: Context, { isFresh, signal }: DueOptions): Promise<string[]> {
  const { deliveries } = readDeliveries(context.configuration().settings.deliver);
  // A process that lacks a target's variables leaves the delivery to another.
  const sendable = deliveries.filter(({ target }) => target?.access !== null);
  const states = await context.storage.read((tx) => tx.deliveries());
  const stop = linkedAbort(context.stop.controller.signal, signal);
  const options = { isFresh, signal: stop.controller.signal };
  const warnings = sendable.map((delivery) => runDelivery(context, delivery, states, options));
  return (await Promise.all(warnings).finally(stop.release)).flat();
}
