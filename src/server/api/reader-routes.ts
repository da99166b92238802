// The routes of a reader's day: digests, items, rules and threads.
import * as request from '../../requests.js';
import type { Route } from './route.js';
import { route, TOPIC } from './route.js';

export const READER_ROUTES: Route[] = [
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
    method: 'GET',
    path: `${TOPIC}/digests`,
    operation: 'listDigests',
    summary: 'The recorded digests, newest first',
    query: request.digestsRequest,
    handle: ({ store, topic, query }) => store.digests.list(topic, query),
  }),
  route({
    method: 'GET',
    path: `${TOPIC}/digests/:id`,
    operation: 'getDigest',
    summary: 'What a digest showed. The id "latest" stands for the newest',
    query: request.channelRequest,
    handle: ({ store, topic, id, query }) => store.digests.show(topic, id === 'latest' ? undefined : id, query),
  }),
  route({
    method: 'GET',
    path: `${TOPIC}/items/:id`,
    operation: 'getItem',
    summary: 'One item in full, by its event_id',
    handle: ({ store, topic, id }) => store.item(topic, id),
  }),
  route({
    method: 'POST',
    path: `${TOPIC}/items`,
    operation: 'readItems',
    summary: 'Items in full, by their ids or their number in a digest, with the linked page if asked for',
    body: request.itemRequest,
    handle: ({ store, topic, body: { event_ids = [], ...options } }) => store.item(topic, event_ids, options),
  }),
  route({
    method: 'GET',
    path: `${TOPIC}/threads`,
    operation: 'listThreads',
    summary: 'The followed stories',
    handle: ({ store, topic }) => store.threads.list(topic),
  }),
  route({
    method: 'POST',
    path: `${TOPIC}/threads`,
    operation: 'addThread',
    summary: 'Follow a story',
    body: request.addThreadRequest,
    status: 201,
    handle: ({ store, topic, body: { name, ...options } }) => store.threads.add(topic, name, options),
  }),
  route({
    method: 'GET',
    path: `${TOPIC}/threads/:id`,
    operation: 'getThread',
    summary: "A thread's timeline, oldest first",
    query: request.pageRequest,
    handle: ({ store, topic, id, query }) => store.threads.show(topic, id, query),
  }),
  route({
    method: 'DELETE',
    path: `${TOPIC}/threads/:id`,
    operation: 'removeThread',
    summary: 'Stop following a story',
    handle: ({ store, topic, id }) => store.threads.remove(topic, id),
  }),
];
