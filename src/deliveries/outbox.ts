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
import { iso, SECOND } from '../util/time.js';
import type { Part } from './parts.js';
import { partsOf } from './parts.js';
import { changeState } from './start.js';
import type { Job } from './state.js';
import { delivered, givenUp, readState } from './state.js';

/** One part's try. `next` is the part after it. */
interface Try {
  target: Target;
  part: Part;
  next: Part | undefined;
  reply: Reply;
}

/** A part that is cut off has often arrived, and would come twice. `serve` has 5 s to stop. */
const GRACE_ON_STOP = 2 * SECOND;

/** Lets `work` go on for a moment after `stop` has fired. */
async function withGrace<T>(stop: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const late = new AbortController();
  const onStop = (): void => void setTimeout(() => late.abort(stop.reason), GRACE_ON_STOP).unref();
  stop.addEventListener('abort', onStop);
  return work(late.signal).finally(() => stop.removeEventListener('abort', onStop));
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
  // A process that was suspended for longer than its claim finds that another has taken over.
  const isStillMine = (stored: DeliveryState): boolean =>
    stored.digest_id === state.digest_id && stored.claimed_until === state.claimed_until;
  for (const [i, part] of parts.entries()) {
    if (part.pauseMs > 0) await sleep(part.pauseMs, undefined, { signal }).catch(() => {});
    if (signal.aborted) {
      await changeState(context, job, async (stored) =>
        isStillMine(stored) ? { ...stored, claimed_until: null } : null,
      );
      throw signal.reason;
    }
    const id = `msg_${fingerprint(`${mine.digest_id} ${part.blocksSent}`)}`;
    const reply = await withGrace(signal, (late) => transmit(context, target, { id, body: part.body }, late));
    const noted = await changeState(context, job, async (stored, tx) =>
      isStillMine(stored) ? afterPart(context, tx, stored, { target, part, next: parts[i + 1], reply }) : null,
    );
    if (noted === null) return context.storage.read((tx) => readState(tx, job, context.now()));
    state = noted;
    if (!reply.ok) break;
  }
  return state;
}
