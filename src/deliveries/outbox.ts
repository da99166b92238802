// Sends a frozen briefing, part by part. No transaction is open while a part is on its way.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Target } from '../config/notify-targets.js';
import type { Context } from '../context/context.js';
import { afterTry, claimed } from '../notify/queue.js';
import type { Reply } from '../notify/transport.js';
import { transmit } from '../notify/transport.js';
import type { DeliveryState } from '../storage/rows/deliveries.js';
import type { WriteTx } from '../storage/storage.js';
import { fingerprint } from '../util/hashes.js';
import { iso } from '../util/time.js';
import type { Part } from './parts.js';
import { partsOf } from './parts.js';
import type { Job } from './state.js';
import { delivered, givenUp, readState } from './state.js';

/** One part's try. `next` is the part after it. */
interface Try {
  target: Target;
  part: Part;
  next: Part | undefined;
  reply: Reply;
}

async function afterPart(
  context: Context,
  tx: WriteTx,
  state: DeliveryState,
  { target, part, next, reply }: Try,
): Promise<DeliveryState> {
  const now = context.now();
  if (reply.ok) {
    const further = { ...state, blocks_sent: part.blocksSent };
    if (next) return claimed(further, context, next.pauseMs);
    return {
      ...delivered(further, now),
      ...(reply.isPartial && { last_failure: reply.answer, failing_since: iso(now) }),
    };
  }
  const tried = await afterTry(tx, target, state, { reply, dueAt: state.frozen_at ?? iso(now), now });
  const failed = { ...tried, target_id: target.id, failing_since: state.failing_since ?? iso(now) };
  return failed.ended_at === null ? failed : givenUp(tx, failed, now);
}

/** `mine` has been claimed by this process. Resolves to the state that it leaves behind. */
export async function sendClaimed(
  context: Context,
  job: Job,
  mine: DeliveryState,
  signal: AbortSignal,
): Promise<DeliveryState> {
  const { target } = job.delivery;
  if (target === null || mine.briefing === null) return mine;
  const parts = partsOf(JSON.parse(mine.briefing), target.format, mine);
  let state = mine;
  for (const [i, part] of parts.entries()) {
    if (part.pauseMs > 0) await sleep(part.pauseMs, undefined, { signal }).catch(() => signal.throwIfAborted());
    const id = `msg_${fingerprint(`${mine.digest_id} ${part.blocksSent}`)}`;
    const reply = await transmit(context, target, { id, body: part.body }, signal);
    const note = async (tx: WriteTx): Promise<boolean> => {
      const stored = await readState(tx, job, context.now());
      // A process that was suspended for longer than its claim finds that another has taken over.
      const isStillMine = stored.digest_id === state.digest_id && stored.claimed_until === state.claimed_until;
      state = isStillMine
        ? await afterPart(context, tx, stored, { target, part, next: parts[i + 1], reply })
        : stored;
      if (isStillMine) await tx.saveDelivery(state);
      return isStillMine && reply.ok;
    };
    if (!(await context.storage.write({ topic: job.topic.id }, note, { durable: true }))) break;
  }
  return state;
}
