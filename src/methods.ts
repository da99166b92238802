// Each method of the store: it checks its arguments, and calls its feature.

import type * as z from 'zod';
import type { Store } from './api.js';
import { sourceId } from './config/source-schema.js';
import type { Topic } from './config/topic.js';
import { sourceIdIn } from './config/topic.js';
import type { Context } from './context/context.js';
import * as health from './health/status.js';
import * as request from './requests.js';
import { checked } from './requests.js';
import type { SqlValue } from './storage/storage.js';
import { StoreError } from './util/errors.js';
import { text } from './util/typed.js';

// Each feature is loaded when it is first used, so that a command pays only for what it does.
const load = {
  backup: () => import('./upkeep/backup.js'),
  changes: () => import('./items/changes.js'),
  check: () => import('./upkeep/check.js'),
  removeTopic: () => import('./subscriptions/remove-topic.js'),
  connect: () => import('./exchange/skrya/connect.js'),
  skryaDigest: () => import('./exchange/skrya/skrya-digest.js'),
  history: () => import('./digests/history.js'),
  items: () => import('./reading/read-items.js'),
  threads: () => import('./threads/edit-threads.js'),
  timeline: () => import('./threads/timeline.js'),
  addSource: () => import('./subscriptions/add-source.js'),
  replaceSource: () => import('./subscriptions/replace-source.js'),
  preview: () => import('./subscriptions/preview.js'),
  notify: () => import('./notify/send.js'),
  edit: () => import('./subscriptions/edit.js'),
  events: () => import('./exchange/events.js'),
  export: () => import('./exchange/export.js'),
  import: () => import('./exchange/skrya/import.js'),
  ingest: () => import('./exchange/ingest.js'),
  opml: () => import('./subscriptions/opml.js'),
  prune: () => import('./upkeep/prune.js'),
  publish: () => import('./sharing/publish.js'),
  rules: () => import('./digests/rules/edit-rules.js'),
  rank: () => import('./digests/rank.js'),
  record: () => import('./digests/record.js'),
  refresh: () => import('./refresh/refresh.js'),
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

export function sourceMethods(context: Context): Store['sources'] {
  /** The first arguments of every edit. A source is named by its id or its name. */
  function sourceOf(reference: string, id: string): [Context, Topic, string] {
    const topic = topicOf(context, reference);
    return [context, topic, sourceIdIn([topic], plainId(id))];
  }
  const update: Store['sources']['update'] = async (topic, id, changes) =>
    (await load.edit()).updateSource(...sourceOf(topic, id), optionsOf(request.updateRequest, changes));
  return {
    add: async (topic, url, options) =>
      (await load.addSource()).addSource(
        context,
        topicName(topic),
        address(url),
        optionsOf(request.addOptions, options),
      ),
    replace: async (topic, id, url, options) =>
      (await load.replaceSource()).replaceSource(
        ...sourceOf(topic, id),
        address(url),
        optionsOf(request.addressOptions, options),
      ),
    preview: async (url, options) =>
      (await load.preview()).previewSource(context, address(url), optionsOf(request.addressOptions, options)),
    update,
    enable: (topic, id) => update(topic, id, { enabled: true }),
    disable: (topic, id) => update(topic, id, { enabled: false }),
    remove: async (topic, id) => (await load.edit()).removeSource(...sourceOf(topic, id)),
    reset: async (topic, id) => (await load.edit()).resetSource(...sourceOf(topic, id)),
    history: (topic, id, options) =>
      health.history(...sourceOf(topic, id), optionsOf(request.historyRequest, options)),
  };
}

/** A reader asks about "number 3" right after Skrya's digest, which no refresh may have recorded yet. */
async function takeInSkryaDigest(context: Context, topic: string): Promise<void> {
  if (context.configuration().settings.ingest_limit === undefined) return;
  await (await load.skryaDigest()).recordSkryaDigest(context, topicOf(context, topic));
}

export const threadMethods = (context: Context): Store['threads'] => ({
  async add(topic, name, options) {
    const given = optionsOf(request.addThreadRequest, { ...options, name });
    return (await load.threads()).addThread(context, topicOf(context, topic), given.name, given);
  },
  list: async (topic) => (await load.threads()).listThreads(topicOf(context, topic)),
  remove: async (topic, id) => (await load.threads()).removeThread(context, topicOf(context, topic), plainId(id)),
  show: async (topic, id, options) =>
    (await load.timeline()).timeline(
      context,
      topicOf(context, topic),
      plainId(id),
      optionsOf(request.pageRequest, options),
    ),
});

export const digestMethods = (context: Context): Store['digests'] => ({
  async rank(topic, options) {
    const scorer = typeof options?.scores === 'function' ? options.scores : undefined;
    const given = optionsOf(request.rankRequest, scorer ? { ...options, scores: undefined } : options);
    return (await load.rank()).rank(context, topicOf(context, topic), {
      ...given,
      scores: scorer ?? given.scores,
    });
  },
  async list(topic, options) {
    const given = optionsOf(request.digestsRequest, options);
    await takeInSkryaDigest(context, topic);
    return (await load.history()).listDigests(context, topicOf(context, topic), given);
  },
  async show(topic, id, options) {
    const given = checked(request.digestId.optional(), id, 'id');
    await takeInSkryaDigest(context, topic);
    return (await load.history()).showDigest(
      context,
      topicOf(context, topic),
      given,
      optionsOf(request.channelRequest, options),
    );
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

export const ruleMethods = (context: Context): Store['rules'] => ({
  async add(topic, match, options) {
    const { dryRun = false, ...rule } = optionsOf(request.addRuleOptions, { ...options, match });
    return (await load.rules()).addRule(context, topicOf(context, topic), rule, dryRun);
  },
  list: async (topic) => (await load.rules()).listRules(context, topicOf(context, topic)),
  remove: async (topic, id) => (await load.rules()).removeRule(context, topicOf(context, topic), plainId(id)),
});

export const notifyMethods = (context: Context): Store['notify'] => ({
  test: async () => (await load.notify()).sendSample(context),
});

export const opmlMethods = (context: Context): Store['opml'] => ({
  import: async (topic, file, options) =>
    (await load.opml()).importOpml(
      context,
      topicName(topic),
      file instanceof Uint8Array ? file : filePath(file),
      optionsOf(request.opmlOptions, options),
    ),
  export: async (topic) => (await load.opml()).exportOpml(context, topicOf(context, topic)),
});

type PlainMethods = Omit<
  Store,
  | 'dataRoot'
  | 'warnings'
  | 'sources'
  | 'digests'
  | 'rules'
  | 'threads'
  | 'notify'
  | 'opml'
  | 'startScheduler'
  | 'close'
>;

export const plainMethods = (context: Context): PlainMethods => ({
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
  async item(topic, eventIds, options) {
    const { event_ids = [] } = checked(request.itemRequest, {
      event_ids: typeof eventIds === 'string' ? [eventIds] : eventIds,
    });
    await takeInSkryaDigest(context, topic);
    return (await load.items()).readItems(
      context,
      topicOf(context, topic),
      event_ids,
      optionsOf(request.itemOptions, options),
    );
  },
  connect: async (options) =>
    (await load.connect()).connectSkrya(context, optionsOf(request.connectRequest, options)),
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
  publish: async (topic) =>
    (await load.publish()).publish(context, topic === undefined ? undefined : topicName(topic)),
  backup: async (file) => (await load.backup()).backup(context, filePath(file)),
});
