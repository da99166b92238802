import type { Failure } from './failure.js';

/** One or two hosts can vanish on the same day. Three at once, with nobody answering, is us. */
export const HOSTS_FOR_OUTAGE = 3;

export interface NetworkEvidence {
  /** Hosts that have worked before and now failed at DNS or routing. */
  unreachableHosts: Set<string>;
  publicHostAnswered: boolean;
}

export const isOutage = (evidence: NetworkEvidence): boolean =>
  !evidence.publicHostAnswered && evidence.unreachableHosts.size >= HOSTS_FOR_OUTAGE;

/** Whether an outage would explain this failure, so that it must wait for the verdict before it counts. */
export function couldBeOutage(failure: Failure, publicHost: boolean): boolean {
  return (
    failure.unreachable === true || (publicHost && (failure.kind === 'timeout' || failure.kind === 'connection'))
  );
}
