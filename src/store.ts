import { mkdirSync } from 'node:fs';
import * as z from 'zod';
import type { Store } from './api.js';
import { Database } from './db/database.js';
import { explainFileError, StoreError } from './domain/errors.js';
import { Context } from './jobs/context.js';
import type { StoreOptions } from './jobs/options.js';
import * as request from './jobs/requests.js';
import { checked } from './jobs/requests.js';
import type { Scheduler } from './jobs/scheduler.js';
import * as looks from './jobs/status.js';
import { databaseFile, findDataRoot } from './skrya/data-root.js';
import { loadSettings } from './skrya/settings-file.js';
import { sourceId } from './skrya/source-schema.js';
import type { Topic } from './skrya/topic.js';
import { flag, text } from './skrya/typed.js';

const DEFAULT_BUSY_TIMEOUT_MS = 15_000;

// Each job is loaded when it is first used, so that a command pays only for what it does.
const jobs = {
  backup: () => import('./jobs/backup.js'),
  changes: () => import('./jobs/changes.js'),
  digests: () => import('./jobs/digests.js'),
  export: () => import('./jobs/export.js'),
  import: () => import('./jobs/import.js'),
  ingest: () => import('./jobs/ingest.js'),
  opml: () => import('./jobs/opml.js'),
  prune: () => import('./jobs/prune.js'),
  refresh: () => import('./jobs/refresh.js'),
  scheduler: () => import('./jobs/scheduler.js'),
  search: () => import('./jobs/search.js'),
  sources: () => import('./jobs/manage-sources.js'),
  sql: () => import('./jobs/sql.js'),
};

/** Keeps count of the calls under way, so that `close` can wait for them. */
class Calls {
  private readonly running = new Set<Promise<unknown>>();
  private closed = false;

  readonly method =
    <Arguments extends unknown[], Result>(work: (...args: Arguments) => Result | Promise<Result>) =>
    async (...args: Arguments): Promise<Result> => {
      if (this.closed) throw new StoreError('aborted', 'The store is closed.');
      const call = (async () => work(...args))();
      this.running.add(call);
      try {
        return await call;
      } catch (error) {
        throw explainFileError(error);
      } finally {
        this.running.delete(call);
      }
    };

  async close(): Promise<void> {
    this.closed = true;
    await Promise.allSettled(this.running);
  }
}

const nameOf = (topic: string): string => checked(request.topicName, topic, 'topic');
const idOf = (id: string): string => checked(sourceId, id, 'id');
const pathOf = (file: string): string => checked(text, file, 'file');
const trust = { untrusted: flag.optional() };

function sourceMethods(context: Context, { method }: Calls, topicOf: (name: string) => Topic): Store['sources'] {
  return {
    add: method(async (topic, url, options = {}) => {
      const given = checked(request.addRequest.extend(trust), { ...options, url });
      return (await jobs.sources()).addSource(context, nameOf(topic), given.url, given);
    }),
    replace: method(async (topic, id, url, options = {}) => {
      const given = checked(request.replaceRequest.extend(trust), { ...options, url });
      return (await jobs.sources()).replaceSource(context, topicOf(topic), idOf(id), given.url, given);
    }),
    enable: method(async (topic, id) =>
      (await jobs.sources()).setEnabled(context, topicOf(topic), idOf(id), true),
    ),
    disable: method(async (topic, id) =>
      (await jobs.sources()).setEnabled(context, topicOf(topic), idOf(id), false),
    ),
    remove: method(async (topic, id) => (await jobs.sources()).removeSource(context, topicOf(topic), idOf(id))),
    reset: method(async (topic, id) => (await jobs.sources()).resetSource(context, topicOf(topic), idOf(id))),
    history: method((topic, id, options = {}) =>
      looks.history(context, topicOf(topic), idOf(id), checked(request.historyRequest, options)),
    ),
  };
}

function digestMethods(context: Context, { method }: Calls, topicOf: (name: string) => Topic): Store['digests'] {
  return {
    rank: method(async (topic, options = {}) => {
      const scorer = typeof options.scores === 'function' ? options.scores : undefined;
      const given = checked(request.rankRequest, scorer ? { ...options, scores: undefined } : options);
      return (await jobs.digests()).rank(context, topicOf(topic), { ...given, scores: scorer ?? given.scores });
    }),
    record: method(async (topic, eventIds, options = {}) => {
      const given = checked(request.recordRequest, { ...options, event_ids: eventIds });
      return (await jobs.digests()).record(context, topicOf(topic), given.event_ids, given);
    }),
  };
}

function createStore(context: Context): Store {
  const calls = new Calls();
  const { method } = calls;
  const schedulers: Scheduler[] = [];
  const topicOf = (name: string): Topic => context.topics.require(nameOf(name));
  let closing: Promise<void> | undefined;

  async function close(): Promise<void> {
    context.stop.controller.abort(new StoreError('aborted', 'The store was closed. No source was blamed.'));
    context.stop.release();
    await calls.close();
    await Promise.all(schedulers.map((scheduler) => scheduler.stop()));
    await context.parser.close();
    context.db.close();
  }

  return {
    dataRoot: context.root,
    sources: sourceMethods(context, calls, topicOf),
    digests: digestMethods(context, calls, topicOf),
    opml: {
      import: method(async (topic, file) => (await jobs.opml()).importOpml(context, nameOf(topic), pathOf(file))),
      export: method(async (topic) => (await jobs.opml()).exportOpml(context, topicOf(topic))),
    },
    refresh: method(async (options = {}) => {
      const schema = request.refreshRequest.extend({
        ...request.topicsRequest.shape,
        dryRun: flag.optional(),
        signal: z.instanceof(AbortSignal).optional(),
      });
      return (await jobs.refresh()).refresh(context, checked(schema, options));
    }),
    topics: method(() => looks.listTopics(context)),
    status: method((topic, options = {}) =>
      looks.status(
        context,
        topic === undefined ? undefined : nameOf(topic),
        checked(request.languageRequest, options).lang,
      ),
    ),
    health: method((topic) => looks.health(context, topicOf(topic))),
    report: method((topic, options = {}) =>
      looks.report(context, topicOf(topic), checked(request.languageRequest, options).lang),
    ),
    events: method((topic, options = {}) =>
      looks.events(context, topicOf(topic), checked(request.eventsRequest, options).source),
    ),
    changes: method(async (topic, options = {}) =>
      (await jobs.changes()).changes(context, topicOf(topic), checked(request.changesRequest, options)),
    ),
    search: method(async (words, options = {}) => {
      const given = checked(request.searchRequest, { ...options, q: words });
      return (await jobs.search()).search(context, given.q, given);
    }),
    ingest: method(async (topic, { data, file, ...options }) => {
      const { source, error } = checked(request.pushRequest, options);
      return (await jobs.ingest()).ingest(context, topicOf(topic), {
        source,
        error: error ?? undefined,
        data,
        file,
      });
    }),
    import: method(async (options = {}) =>
      (await jobs.import()).importArchives(context, checked(request.topicsRequest, options).topics),
    ),
    export: method(async (options = {}) =>
      (await jobs.export()).exportTopics(context, checked(request.exportRequest, options)),
    ),
    prune: method(async (options = {}) =>
      (await jobs.prune()).prune(context, checked(request.pruneRequest, options)),
    ),
    sql: method(async (query, values = []) =>
      (await jobs.sql()).query(context, checked(text, query, 'query'), values),
    ),
    backup: method(async (file) => (await jobs.backup()).backup(context, pathOf(file))),
    startScheduler: method(async (options = {}) => {
      const scheduler = new (await jobs.scheduler()).RunningScheduler(context, options);
      schedulers.push(scheduler);
      return scheduler;
    }),
    close: () => {
      closing ??= close();
      return closing;
    },
  };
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
  try {
    const root = findDataRoot(options.dataRoot);
    mkdirSync(root, { recursive: true });
    loadSettings(root, options.settings);
    const db = await Database.open(databaseFile(root), options.busyTimeoutMs ?? DEFAULT_BUSY_TIMEOUT_MS);
    return createStore(new Context(root, db, options));
  } catch (error) {
    throw explainFileError(error);
  }
}
