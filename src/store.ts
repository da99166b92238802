import { mkdirSync } from 'node:fs';
import type { Store } from './api.js';
import { databaseFile, findDataRoot } from './config/data-root.js';
import { loadSettings } from './config/settings.js';
import { Calls } from './context/calls.js';
import { Context } from './context/context.js';
import type { StoreOptions } from './context/options.js';
import {
  digestMethods,
  notifyMethods,
  opmlMethods,
  plainMethods,
  ruleMethods,
  sourceMethods,
  threadMethods,
} from './methods.js';
import * as request from './requests.js';
import { checked } from './requests.js';
import type { Scheduler, SchedulerOptions } from './scheduler/scheduler.js';
import type { CopyOptions, CopyResult } from './shared-store.js';
import { openSqlite } from './storage/sqlite/sqlite-storage.js';
import { lossWarnings } from './upkeep/lost-store.js';
import { explainFileError, StoreError } from './util/errors.js';

const DEFAULT_BUSY_TIMEOUT_MS = 15_000;

function createStore(context: Context): Store {
  // Other hosts' changes come in before each call, and its own go out after it.
  const calls = new Calls(() => context.sharing.syncAll());
  const schedulers: Scheduler[] = [];
  let closing: Promise<void> | undefined;

  async function startScheduler(options?: SchedulerOptions): Promise<Scheduler> {
    const given = checked(request.schedulerOptions, options ?? {}, 'options');
    const scheduler = (await import('./scheduler/scheduler.js')).startScheduler(context, given);
    schedulers.push(scheduler);
    return scheduler;
  }

  async function close(): Promise<void> {
    context.stop.controller.abort(new StoreError('aborted', 'The store was closed. No source was blamed.'));
    context.stop.release();
    await calls.close();
    await Promise.all(schedulers.map((scheduler) => scheduler.stop()));
    await context.parser.close();
    await context.storage.close();
  }

  return {
    dataRoot: context.root,
    warnings: context.warnings,
    ...calls.track({ ...plainMethods(context), startScheduler }),
    sources: calls.track(sourceMethods(context)),
    digests: calls.track(digestMethods(context)),
    rules: calls.track(ruleMethods(context)),
    threads: calls.track(threadMethods(context)),
    notify: calls.track(notifyMethods(context)),
    opml: calls.track(opmlMethods(context)),
    close() {
      closing ??= close();
      return closing;
    },
  };
}

async function openContext(root: string, options: StoreOptions): Promise<Context> {
  const patienceMs = options.busyTimeoutMs ?? DEFAULT_BUSY_TIMEOUT_MS;
  const url = (options.databaseUrl ?? process.env.SKRYA_DATABASE_URL)?.trim();
  if (!url) return new Context(root, await openSqlite(databaseFile(root), patienceMs), options);
  return (await import('./shared-store.js')).openSharedContext(root, url, patienceMs, options);
}

/**
 * Opens the store in a data root, and makes the folder and the database on first use.
 *
 * @example
 * const store = await openStore({ dataRoot: '~/.skrya' });
 * await store.refresh();
 * const { events, report } = await store.digests.rank('ai');
 * await store.close();
 */
export async function openStore(options: StoreOptions = {}): Promise<Store> {
  checked(request.storeOptions, options, 'options');
  try {
    const root = findDataRoot(options.dataRoot);
    mkdirSync(root, { recursive: true });
    loadSettings(root, options.settings);
    const context = await openContext(root, options);
    // Whatever goes wrong here is for the first call to report.
    context.warnings = await lossWarnings(context).catch(() => []);
    return createStore(context);
  } catch (error) {
    throw explainFileError(error);
  }
}

/** Moves a data root's store.sqlite into an empty PostgreSQL database, and leaves the file as it is. */
export async function copyStore(options: CopyOptions): Promise<CopyResult> {
  const { dataRoot, to } = checked(request.copyOptions, options, 'options');
  const { copyInto } = await import('./shared-store.js');
  return copyInto(findDataRoot(dataRoot), to.trim(), DEFAULT_BUSY_TIMEOUT_MS).catch((error: unknown) =>
    Promise.reject(explainFileError(error)),
  );
}
