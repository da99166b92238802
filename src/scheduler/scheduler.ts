import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Context } from '../context/context.js';
import type { TopicState } from '../sources/sync.js';
import { linkedAbort } from '../util/abort.js';
import { BackgroundEmbedding } from './background-embedding.js';
import { CurrentPlan } from './current-plan.js';
import { Delivering } from './delivering.js';
import { Faults } from './faults.js';
import { Fetching } from './fetching.js';
import { Housekeeping } from './housekeeping.js';

export interface SchedulerOptions {
  /** Configuration problems, each once while it lasts, and warnings from exports. */
  onWarning?: (message: string) => void;
  /** A fault of ours, such as a full disk. The scheduler carries on, and tries again. */
  onError?: (error: Error) => void;
}

export interface Scheduler {
  /** False once it has stopped, and while it cannot read store.json, use the database or export. */
  readonly healthy: boolean;
  /** Looks for work now, and resolves when that work is done, exported and sent. */
  runNow(): Promise<void>;
  /** Aborts the fetches under way, frees their leases and writes the files a last time. */
  stop(): Promise<void>;
}

/** An idle tick only compares the configuration files and the database's change counter with the last ones. */
const TICK_MS = 1000;

export function startScheduler(context: Context, { onWarning, onError }: SchedulerOptions): Scheduler {
  const stopping = linkedAbort(context.stop.controller.signal);
  const { signal } = stopping.controller;
  const faults = new Faults(context.storage, onError);
  const housekeeping = new Housekeeping(context, faults, signal, onWarning);
  const delivering = new Delivering(context, faults, signal, onWarning);
  const embedding = new BackgroundEmbedding(context, signal, onWarning);
  function onTopics(states: TopicState[]): Promise<void> {
    embedding.use(states[0]?.settings.embeddings);
    return housekeeping.exports.observe(context, states);
  }
  const plan = new CurrentPlan(context, { onTopics, onWarning });
  const fetching = new Fetching(context, plan, faults, signal);

  const oneAtATime = pLimit(1);
  const planning = (work: () => Promise<unknown>): Promise<void> => oneAtATime(() => faults.guard('plan', work));
  const tick = (): Promise<void> => planning(() => fetching.startWhatIsDue());

  async function loop(): Promise<void> {
    await planning(() => context.topics.preload());
    while (!signal.aborted) {
      await tick();
      housekeeping.start(!fetching.isIdle);
      embedding.start();
      delivering.start(!fetching.isIdle || fetching.catchingUp);
      await sleep(TICK_MS, undefined, { signal }).catch(() => {});
    }
  }

  async function exportNow(): Promise<void> {
    await planning(() => plan.update(true));
    fetching.planAgain();
    await housekeeping.finish();
  }

  async function runNow(): Promise<void> {
    do {
      await tick();
      await fetching.finished();
    } while (fetching.catchingUp && faults.none && !signal.aborted);
    if (!signal.aborted) await exportNow();
    if ((await embedding.finish()) && !signal.aborted) await exportNow();
    await delivering.finish();
  }

  async function stop(): Promise<void> {
    stopping.controller.abort();
    stopping.release();
    await embedding.close();
    await looping;
    await fetching.finished();
    await delivering.finish();
    await exportNow();
  }

  const looping = loop();
  let stopped: Promise<void> | undefined;
  return {
    get healthy() {
      return !signal.aborted && faults.none && context.storage.usable;
    },
    runNow,
    stop() {
      stopped ??= stop();
      return stopped;
    },
  };
}
