// The API as a table, from which both the handlers and /openapi.json are made.

import { setImmediate as nextTurn } from 'node:timers/promises';
import * as z from 'zod';
import { ingestSchema } from '../../exchange/ingest-file.js';
import * as request from '../../requests.js';
import type { SourceEditResult } from '../../subscriptions/edit.js';
import { StoreError } from '../../util/errors.js';
import { etagOf, isCached, jsonAnswer } from '../etag.js';
import { READER_ROUTES } from './reader-routes.js';
import type { Call, Route } from './route.js';
import { route, TOPIC } from './route.js';

const SOURCE = `${TOPIC}/sources/:id`;
const patchRequest = request.replaceRequest.partial().extend(request.updateRequest.shape);

async function patchSource({
  store,
  topic,
  id,
  body: { url, items, fields, ...changes },
}: Call<unknown, z.output<typeof patchRequest>>): Promise<SourceEditResult> {
  if (url === undefined && (items ?? fields) !== undefined)
    throw new StoreError('invalid_input', 'Give "url" with "items" or "fields", so that they can be checked.');
  const replaced =
    url === undefined
      ? undefined
      : await store.sources.replace(topic, id, url, { items, fields, untrusted: true });
  const updated = Object.keys(changes).length === 0 ? undefined : await store.sources.update(topic, id, changes);
  const result = updated ?? replaced;
  if (!result) throw new StoreError('invalid_input', 'Give "url", "name", "weight" or "enabled".');
  return { ...result, warnings: [...new Set([...(replaced?.warnings ?? []), ...result.warnings])] };
}

/** Every client is sent the same bytes and none gets a copy. One that reads fast must not keep the event loop. */
async function* inTurns(pieces: Uint8Array[]): AsyncGenerator<Uint8Array> {
  for (const piece of pieces) yield await nextTurn(piece);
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
    cached: true,
    async handle({ store, topic, ifNoneMatch }) {
      const health = await store.health(topic);
      const etag = etagOf(health.sources);
      return jsonAnswer(etag, isCached(ifNoneMatch, etag) ? null : JSON.stringify(health));
    },
  }),
  route({
    method: 'GET',
    path: `${TOPIC}/events`,
    operation: 'getEvents',
    summary: 'The current events, in the default layout of latest-ingest.json',
    query: request.eventsRequest,
    cached: true,
    async handle({ reads, topic, query, ifNoneMatch }) {
      const { etag, body } = await reads.run('events', topic, query, ifNoneMatch);
      return jsonAnswer(etag, body && ReadableStream.from(inTurns(body)));
    },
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
    path: '/api/connect',
    operation: 'connect',
    summary: 'Set the data root up for Skrya',
    body: request.connectRequest,
    handle: ({ store, body }) => store.connect(body),
  }),
  ...READER_ROUTES,
  route({
    method: 'POST',
    path: '/api/sources/preview',
    operation: 'previewSource',
    summary: 'What would be stored from a public address. Writes nothing',
    body: request.replaceRequest,
    handle: ({ store, body: { url, ...options } }) => store.sources.preview(url, { ...options, untrusted: true }),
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
    summary: "Replace a source's address, rename or weigh it, or enable or disable it",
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
