// Sends what is pending: for each target, one message. No transaction is open while it is on its way.

import type { Target } from '../config/notify-targets.js';
import { readTargets, wantsTopic } from '../config/notify-targets.js';
import type { Topic } from '../config/topic.js';
import type { Context } from '../context.js';
import { adviceFor } from '../health/next-step.js';
import { plainIdOf, topicIdOf } from '../sources/state.js';
import type { SourceState } from '../sources/types.js';
import type { WriteTx } from '../storage/storage.js';
import { groupBy } from '../util/collections.js';
import { messageOf } from '../util/errors.js';
import { fingerprint } from '../util/hashes.js';
import { DAY, HOUR, isAhead, iso, MINUTE } from '../util/time.js';
import type { ToldChange } from './message-text.js';
import type { TargetAnswer } from './send.js';
import { send } from './send.js';
import type { Notification } from './types.js';

const GIVE_UP_AFTER = DAY;
/** Ended rows stay for this long, to tell a flapping source and a failing target by. */
const KEPT_FOR = 7 * DAY;
/** A process that dies while sending leaves the message to another after this. */
const CLAIM = MINUTE;
/** No topic has this name, so the lock keeps out other senders alone. */
const LOCK = { topic: '/notify' };

const backoff = (failures: number): number => Math.min(MINUTE * 2 ** (failures - 1), HOUR);

/** A target's pending rows that go out now. A new change takes older ones along, so that they stay in order. */
function dueAmong(rows: Notification[], context: Context): Notification[] {
  const now = context.now();
  const ready = rows.filter((row) => !isAhead(row.held_until, now));
  const isBeingSent = ready.some((row) => isAhead(row.claimed_until, context.sharedNow()));
  return !isBeingSent && ready.some((row) => !isAhead(row.next_try_at, now)) ? ready : [];
}

function afterTry(row: Notification, { ok, answer }: TargetAnswer, now: number): Notification {
  if (ok) return { ...row, claimed_until: null, last_failure: null, ended_at: iso(now) };
  const failures = row.failures + 1;
  const isHopeless = !isAhead(row.held_until ?? row.changed_at, now - GIVE_UP_AFTER);
  return {
    ...row,
    claimed_until: null,
    failures,
    last_failure: answer,
    next_try_at: iso(now + backoff(failures)),
    ended_at: isHopeless ? iso(now) : null,
  };
}

function toldChange(row: Notification, state: SourceState | undefined, topic: Topic): ToldChange {
  const { name, status_before: from, status_after: to, error, error_kind } = row;
  const advice = state && error_kind ? adviceFor({ ...state, status: to }, error_kind, error, topic) : null;
  return {
    topic_id: topic.id,
    topic: topic.name,
    source_id: plainIdOf(row.source_id),
    name,
    from,
    to,
    error,
    advice,
    isUntried: to === 'ok' && state?.recent.includes('+') === false,
    language: topic.language,
  };
}

async function claim(
  context: Context,
  tx: WriteTx,
  target: Target,
): Promise<{ rows: Notification[]; changes: ToldChange[] }> {
  const now = context.now();
  const all = await tx.notifications('all');
  const due = dueAmong(
    all.filter((row) => row.target_id === target.id && row.ended_at === null),
    context,
  );
  const topics = new Map(
    [...new Set(due.map((row) => topicIdOf(row.source_id)))].map((id) => [id, context.topics.load(id)]),
  );
  const topicOf = (row: Notification): Topic => topics.get(topicIdOf(row.source_id)) as Topic;
  const rows = due.filter((row) => wantsTopic(target, topicOf(row)));

  const unwanted = due.filter((row) => !wantsTopic(target, topicOf(row)));
  await tx.deleteNotifications([...unwanted, ...all.filter((row) => !isAhead(row.changed_at, now - KEPT_FOR))]);
  await tx.saveNotifications(rows.map((row) => ({ ...row, claimed_until: iso(context.sharedNow() + CLAIM) })));
  const states = await tx.sources([...new Set(rows.map((row) => row.source_id))]);
  return { rows, changes: rows.map((row) => toldChange(row, states.get(row.source_id), topicOf(row))) };
}

async function deliverTo(context: Context, target: Target): Promise<string[]> {
  const { rows, changes } = await context.storage.write(LOCK, (tx) => claim(context, tx, target));
  if (rows.length === 0) return [];
  const answer = await send(context, target, `msg_${fingerprint(rows.map(({ id }) => id).join())}`, changes);
  await context.storage.write(LOCK, (tx) =>
    tx.saveNotifications(rows.map((row) => afterTry(row, answer, context.now()))),
  );
  return answer.ok
    ? []
    : [`Target ${target.number} (${target.format}) of "notify" was not reached: ${answer.answer}`];
}

/** Resolves to a warning for each target that failed. What is pending stays so, whatever goes wrong. */
export async function deliverPending(context: Context): Promise<string[]> {
  const { targets } = readTargets(context.configuration().settings.notify);
  if (targets.length === 0) return [];
  const pending = groupBy(await context.storage.read((tx) => tx.notifications('pending')), (row) => row.target_id);
  const due = targets.filter(
    ({ id, access }) => access !== null && dueAmong(pending.get(id) ?? [], context).length > 0,
  );
  const warnings = due.map((target) =>
    deliverTo(context, target).catch((error: unknown) => [`Notifications are still pending: ${messageOf(error)}`]),
  );
  return (await Promise.all(warnings)).flat();
}
