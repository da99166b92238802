// The API as a table, from which both the handlers and /openapi.json are made.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type * as z from 'zod';
import { ingestSchema } from '../../exchange/ingest-file.js';
import { eventsRequest } from '../../store/arguments.js';
import { OFFERS } from '../../store/offers.js';
import { type Offer, SOURCE, TOPIC } from '../../store/operation.js';
import { feedRequest } from '../../store/operations/digests.js';
import { pushRequest } from '../../store/operations/exchange.js';
import { replaceRequest, updateRequest } from '../../store/operations/sources.js';
import type { SourceEditResult } from '../../subscriptions/edit.js';
import { StoreError } from '../../util/errors.js';
import { etagOf, isCached, jsonAnswer } from '../etag.js';
import { type Call, type Route, route } from './route.js';

const ATOM = 'application/atom+xml';

const patchRequest = replaceRequest.partial().extend(updateRequest.shape);

async function patchSource({
  store,
  path: { topic, id },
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

function routeOf({ route, summary = '', input, call }: Offer): Route | [] {
  if (!route) return [];
  const { name: operation, ...place } = route;
  return {
    ...place,
    operation,
    summary,
    [route.method === 'GET' ? 'query' : 'body']: input,
    handle: ({ store, path, query, body }) => call(store, { ...query, ...body, ...path }),
  };
}

/** The routes that do more than pass a request on, and then those that the operations declare. */
export const ROUTES: Route[] = [
  route({
    method: 'GET',
    path: `${TOPIC}/health`,
    operation: 'getHealth',
    summary: 'The health of each source, in the layout of source-health.json',
    cached: true,
    async handle({ store, path: { topic }, ifNoneMatch }) {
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
    query: eventsRequest,
    cached: true,
    async handle({ reads, path: { topic }, query, ifNoneMatch }) {
      const { etag, body } = await reads.run('events', topic, query, ifNoneMatch);
      return jsonAnswer(etag, body && ReadableStream.from(inTurns(body)));
    },
  }),
  route({
    method: 'POST',
    path: `${TOPIC}/ingest`,
    operation: 'ingest',
    summary: 'Push results as an ingest file in any layout, or record a failure',
    query: pushRequest.pick({ source: true }),
    body: ingestSchema.extend(pushRequest.shape),
    handle: ({ store, path: { topic }, query, body: { source = query.source, error, ...file } }) =>
      store.ingest(
        topic,
        error && !(file.items ?? file.events)?.length
          ? { source, error }
          : { source, error: error ?? undefined, data: file },
      ),
  }),
  route({
    method: 'GET',
    path: `${TOPIC}/items/:id`,
    operation: 'getItem',
    summary: 'One item in full, by its event_id',
    handle: ({ store, path: { topic, id } }) => store.item(topic, id),
  }),
  route({
    method: 'GET',
    path: `${TOPIC}/digests.atom`,
    operation: 'getDigestFeed',
    summary: 'The recorded digests as an Atom feed, one entry a digest',
    query: feedRequest,
    mediaType: ATOM,
    cached: true,
    async handle({ store, path: { topic }, query, ifNoneMatch }) {
      const { xml } = await store.digests.feed(topic, query);
      const etag = etagOf(xml);
      const headers = { etag, 'content-type': `${ATOM}; charset=utf-8` };
      return isCached(ifNoneMatch, etag)
        ? new Response(null, { status: 304, headers })
        : new Response(xml, { headers });
    },
  }),
  route({
    method: 'PATCH',
    path: SOURCE,
    operation: 'changeSource',
    summary: "Replace a source's address, rename or weigh it, or enable or disable it",
    body: patchRequest,
    handle: patchSource,
  }),
  ...OFFERS.flatMap(routeOf),
];
