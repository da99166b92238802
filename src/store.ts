import { mkdirSync } from 'node:fs';
import type * as z from 'zod';
import type { Store } from './api.js';
import { databaseFile, findDataRoot } from './config/data-root.js';
import { loadSettings } from './config/settings.js';
import { sourceId } from './config/source-schema.js';
import type { Topic } from './config/topic.js';
import { Context } from './context.js';
import * as health from './health/status.js';
import type { StoreOptions } from './options.js';
import * as request from './requests.js';
import { checked } from './requests.js';
import type { Scheduler, SchedulerOptions } from './scheduler/scheduler.js';
import { openSqlite } from './storage/sqlite/sqlite-storage.js';
import type { SqlValue } from './storage/storage.js';
import { lossWarnings } from './upkeep/lost-store.js';
import { Calls } from './util/calls.js';
import { explainFileError, StoreError } from './util/errors.js';
import { text } from './util/typed.js';

const DEFAULT_BUSY_TIMEOUT_MS = 15_000;

// Each feature is loaded when it is first used, so that a command pays only for what it does.
const load = {
  backup: () => import('./upkeep/backup.js'),
  changes: () => import('./items/changes.js'),
  check: () => import('./upkeep/check.js'),
  removeTopic: () => import('./subscriptions/remove-topic.js'),
  edit: () => import('./subscriptions/edit.js'),
  events: () => import('./exchange/events.js'),
  export: () => import('./exchange/export.js'),
  import: () => import('./exchange/import.js'),
  ingest: () => import('./exchange/ingest.js'),
  opml: () => import('./subscriptions/opml.js'),
  prune: () => import('./upkeep/prune.js'),
  rules: () => import('./digests/rules/edit-rules.js'),
  rank: () => import('./digests/rank.js'),
  record: () => import('./digests/record.js'),
  refresh: () => import('./refresh/refresh.js'),
  scheduler: () => import('./scheduler/scheduler.js'),
  search: () => import('./items/search.js'),
  sql: () => import('./upkeep/sql.js'),
};

const topicName = (topic: string): string => checked(request.topicName, topic, 'topic');
const plainId = (id: string): string => checked(sourceId, id, 'id');
const filePath = (file: string): string => checked(text, file, 'file');
const address = (url: string): string => checked(request.replaceRequest, { url }).url;
const topicOf = (context: Context, topic: string): Topic => context.topics.require(topicName(topic));

/** Options may be left out. */
const optionsOf = <T extends z.ZodType>(schema: T, options: unknown): z.output<T> =>
  checked(schema, options ?? {}, 'options');

const sourceMethods = (context: Context): Store['sources'] => ({
  add: async (topic, url, options) =>
    (await load.edit()).addSource(context, topicName(topic), address(url), optionsOf(request.addOptions, options)),
  replace: async (topic, id, url, options) => {
    const given = optionsOf(request.addressOptions, options);
    return (await load.edit()).replaceSource(context, topicOf(context, topic), plainId(id), address(url), given);
  },
  enable: async (topic, id) => (await load.edit()).setEnabled(context, topicOf(context, topic), plainId(id), true),
  disable: async (topic, id) =>
    (await load.edit()).setEnabled(context, topicOf(context, topic), plainId(id), false),
  remove: async (topic, id) => (await load.edit()).removeSource(context, topicOf(context, topic), plainId(id)),
  reset: async (topic, id) => (await load.edit()).resetSource(context, topicOf(context, topic), plainId(id)),
  history: (topic, id, options) =>
    health.history(context, topicOf(context, topic), plainId(id), optionsOf(request.historyRequest, options)),
});

const digestMethods = (context: Context): Store['digests'] => ({
  async rank(topic, options) {
    const scorer = typeof options?.scores === 'function' ? options.scores : undefined;
    const given = optionsOf(request.rankRequest, scorer ? { ...options, scores: undefined } : options);
    return (await load.rank()).rank(context, topicOf(context, topic), {
      ...given,
      scores: scorer ?? given.scores,
    });
  },
  async record(topic, eventIds, options) {
    const { event_ids } = checked(request.recordRequest, { event_ids: eventIds });
    return (await load.record()).record(
      context,
      topicOf(context, topic),
      event_ids,
      optionsOf(request.recordOptions, options),
    );
  },
});

const ruleMethods = (context: Context): Store['rules'] => ({
  async add(topic, match, options) {
    const { dryRun = false, ...rule } = optionsOf(request.addRuleOptions, { ...options, match });
    return (await load.rules()).addRule(context, topicOf(context, topic), rule, dryRun);
  },
  list: async (topic) => (await load.rules()).listRules(context, topicOf(context, topic)),
  remove: async (topic, id) => (await load.rules()).removeRule(context, topicOf(context, topic), plainId(id)),
});

const opmlMethods = (context: Context): Store['opml'] => ({
  import: async (topic, file) => (await load.opml()).importOpml(context, topicName(topic), filePath(file)),
  export: async (topic) => (await load.opml()).exportOpml(context, topicOf(context, topic)),
});

type PlainMethods = Omit<
  Store,
  'dataRoot' | 'warnings' | 'sources' | 'digests' | 'rules' | 'opml' | 'startScheduler' | 'close'
>;

const plainMethods = (context: Context): PlainMethods => ({
  refresh: async (options) => (await load.refresh()).refresh(context, optionsOf(request.refreshOptions, options)),
  topics: async () => health.listTopics(context),
  status: (topic, options) =>
    health.status(
      context,
      topic === undefined ? undefined : topicName(topic),
      optionsOf(request.languageRequest, options).lang,
    ),
  health: (topic) => health.health(context, topicOf(context, topic)),
  report: (topic, options) =>
    health.report(context, topicOf(context, topic), optionsOf(request.languageRequest, options).lang),
  events: async (topic, options) =>
    (await load.events()).currentEvents(
      context,
      topicOf(context, topic),
      optionsOf(request.eventsRequest, options),
    ),
  changes: async (topic, options) =>
    (await load.changes()).changes(context, topicOf(context, topic), optionsOf(request.changesRequest, options)),
  async search(words, options) {
    const { q } = checked(request.searchRequest, { q: words });
    return (await load.search()).search(context, q, optionsOf(request.searchOptions, options));
  },
  async ingest(topic, options) {
    const given = optionsOf(request.ingestOptions, options);
    if ([given.data, given.file, given.error ?? undefined].filter((it) => it !== undefined).length !== 1) {
      throw new StoreError(
        'invalid_input',
        'Give either the results to ingest or an error to record, and not both.',
      );
    }
    return (await load.ingest()).ingest(context, topicOf(context, topic), {
      ...given,
      error: given.error ?? undefined,
    });
  },
  import: async (options) =>
    (await load.import()).importArchives(context, optionsOf(request.topicsRequest, options)),
  export: async (options) =>
    (await load.export()).exportTopics(context, optionsOf(request.exportRequest, options)),
  prune: async (options) => (await load.prune()).prune(context, optionsOf(request.pruneRequest, options)),
  async sql(query, values = []) {
    const given = checked(request.sqlValues, values, 'values') as SqlValue[];
    return (await load.sql()).query(context, checked(text, query, 'query'), given);
  },
  check: async () => (await load.check()).check(context),
  removeTopic: async (topic) => (await load.removeTopic()).removeTopic(context, topicName(topic)),
  backup: async (file) => (await load.backup()).backup(context, filePath(file)),
});

function createStore(context: Context): Store {
  const calls = new Calls();
  const schedulers: Scheduler[] = [];
  let closing: Promise<void> | undefined;

  async function startScheduler(options?: SchedulerOptions): Promise<Scheduler> {
    const given = optionsOf(request.schedulerOptions, options);
    const scheduler = (await load.scheduler()).startScheduler(context, given);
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
    opml: calls.track(opmlMethods(context)),
    close() {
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
  checked(request.storeOptions, options, 'options');
  try {
    const root = findDataRoot(options.dataRoot);
    mkdirSync(root, { recursive: true });
    loadSettings(root, options.settings);
    const storage = await openSqlite(databaseFile(root), options.busyTimeoutMs ?? DEFAULT_BUSY_TIMEOUT_MS);
    const context = new Context(root, storage, options);
    // Whatever goes wrong here is for the first call to report.
    context.warnings = await lossWarnings(context).catch(() => []);
    return createStore(context);
  } catch (error) {
    throw explainFileError(error);
  }
}
