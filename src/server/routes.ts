// The API as a table, from which both the handlers and /openapi.json are made.
import * as z from 'zod';
import type { Store } from '../api.js';
import { ingestSchema } from '../exchange/ingest-file.js';
import * as request from '../requests.js';
import type { SourceEditResult } from '../subscriptions/edit.js';
import { StoreError } from '../util/errors.js';
import { flag } from '../util/typed.js';
import type { Responses } from './responses.js';

interface Call<Query, Body> {
  store: Store;
  topic: string;
  id: string;
  query: Query;
  body: Body;
}

export interface Route<
  Query extends z.ZodObject = z.ZodObject,
  Body extends z.ZodObject = z.ZodObject,
  Operation extends keyof Responses = keyof Responses,
> {
  method: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  path: string;
  operation: Operation;
  summary: string;
  query?: Query;
  body?: Body;
  status?: 201;
  handle(call: Call<z.output<Query>, z.output<Body>>): Promise<Responses[Operation]>;
}

/** Only ties each handler's types to its own schemas. */
const route = <Query extends z.ZodObject, Body extends z.ZodObject, Operation extends keyof Responses>(
  definition: Route<Query, Body, Operation>,
): Route => definition;

const TOPIC = '/api/topics/:topic';
const SOURCE = `${TOPIC}/sources/:id`;
const patchRequest = request.replaceRequest.partial().extend({ enabled: flag.optional() });

async function patchSource({
  store,
  topic,
  id,
  body: { url, enabled },
}: Call<unknown, z.output<typeof patchRequest>>): Promise<SourceEditResult> {
  const replaced =
    url === undefined ? undefined : await store.sources.replace(topic, id, url, { untrusted: true });
  const switched =
    enabled === undefined ? undefined : await store.sources[enabled ? 'enable' : 'disable'](topic, id);
  const result = switched ?? replaced;
  if (!result) throw new StoreError('invalid_input', 'Give "url", "enabled" or both.');
  return result;
}

export const ROUTES: Route[] = [
  route({
    method: 'GET',
    path: '/api/topics',
    operation: 'listTopics',
    summary: 'The topics of the data root',
    handle: ({ store }) => store.topics(),
  }),
  route({
    method: 'GET',
    path: '/api/search',
    operation: 'search',
    summary: 'Search all stored items, best match first',
    query: request.searchRequest,
    handle: ({ store, query: { q, ...options } }) => store.search(q, options),
  }),
  route({
    method: 'GET',
    path: `${TOPIC}/health`,
    operation: 'getHealth',
    summary: 'The health of each source, in the layout of source-health.json',
    handle: ({ store, topic }) => store.health(topic),
  }),
  route({
    method: 'GET',
    path: `${TOPIC}/events`,
    operation: 'getEvents',
    summary: 'The current events, in the default layout of latest-ingest.json',
    query: request.eventsRequest,
    handle: ({ store, topic, query }) => store.events(topic, query),
  }),
  route({
    method: 'GET',
    path: `${TOPIC}/report`,
    operation: 'getReport',
    summary: 'The Markdown section on source health',
    query: request.languageRequest,
    handle: ({ store, topic, query }) => store.report(topic, query),
  }),
  route({
    method: 'GET',
    path: `${TOPIC}/changes`,
    operation: 'getChanges',
    summary: 'New and updated items after a cursor',
    query: request.changesRequest,
    handle: ({ store, topic, query }) => store.changes(topic, query),
  }),
  route({
    method: 'GET',
    path: `${SOURCE}/history`,
    operation: 'getHistory',
    summary: "A source's attempts, with diagnosis and advice",
    query: request.historyRequest,
    handle: ({ store, topic, id, query }) => store.sources.history(topic, id, query),
  }),
  route({
    method: 'POST',
    path: `${TOPIC}/refresh`,
    operation: 'refresh',
    summary: 'Fetch what is due, and export',
    body: request.refreshRequest,
    handle: ({ store, topic, body }) => store.refresh({ ...body, topics: [topic] }),
  }),
  route({
    method: 'POST',
    path: `${TOPIC}/ingest`,
    operation: 'ingest',
    summary: 'Push results as an ingest file in any layout, or record a failure',
    query: request.pushRequest.pick({ source: true }),
    body: ingestSchema.extend(request.pushRequest.shape),
    handle: ({ store, topic, query, body: { source = query.source, error, ...file } }) =>
      store.ingest(
        topic,
        error && !(file.items ?? file.events)?.length
          ? { source, error }
          : { source, error: error ?? undefined, data: file },
      ),
  }),
  route({
    method: 'POST',
    path: `${TOPIC}/digests/rank`,
    operation: 'rankDigest',
    summary: 'The best stories and the health report. Writes nothing',
    body: request.rankRequest,
    handle: ({ store, topic, body }) => store.digests.rank(topic, body),
  }),
  route({
    method: 'POST',
    path: `${TOPIC}/digests`,
    operation: 'recordDigest',
    summary: 'Record which events were delivered',
    body: request.recordRequest,
    status: 201,
    handle: ({ store, topic, body: { event_ids, ...options } }) => store.digests.record(topic, event_ids, options),
  }),
  route({
    method: 'GET',
    path: `${TOPIC}/rules`,
    operation: 'listRules',
    summary: "The reader's rules",
    handle: ({ store, topic }) => store.rules.list(topic),
  }),
  route({
    method: 'POST',
    path: `${TOPIC}/rules`,
    operation: 'addRule',
    summary: 'Mute or boost whatever matches, from now on',
    body: request.addRuleRequest,
    status: 201,
    handle: ({ store, topic, body: { match, dry_run, ...options } }) =>
      store.rules.add(topic, match, { ...options, dryRun: dry_run }),
  }),
  route({
    method: 'DELETE',
    path: `${TOPIC}/rules/:id`,
    operation: 'removeRule',
    summary: 'Take a rule out of rules.json',
    handle: ({ store, topic, id }) => store.rules.remove(topic, id),
  }),
  route({
    method: 'POST',
    path: `${TOPIC}/sources`,
    operation: 'addSource',
    summary: 'Add a source by its public address, and make the topic if it is new',
    body: request.addRequest,
    status: 201,
    handle: ({ store, topic, body: { url, ...options } }) =>
      store.sources.add(topic, url, { ...options, untrusted: true }),
  }),
  route({
    method: 'POST',
    path: `${SOURCE}/reset`,
    operation: 'resetSource',
    summary: 'Set a source back to ok, and make it due now',
    body: z.strictObject({}),
    handle: ({ store, topic, id }) => store.sources.reset(topic, id),
  }),
  route({
    method: 'PATCH',
    path: SOURCE,
    operation: 'changeSource',
    summary: "Replace a source's address, or enable or disable it",
    body: patchRequest,
    handle: patchSource,
  }),
  route({
    method: 'DELETE',
    path: SOURCE,
    operation: 'removeSource',
    summary: 'Take a source out of sources.json',
    handle: ({ store, topic, id }) => store.sources.remove(topic, id),
  }),
];
