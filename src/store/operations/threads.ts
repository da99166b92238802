import * as z from 'zod';
import { sourceId } from '../../config/source-schema.js';
import type { Store } from '../api.js';
import { label, optionsOf, pageRequest, plainId, topicOf } from '../arguments.js';
import { type Operations, operation, TOPIC } from '../operation.js';

const load = () => import('../../threads/edit-threads.js');

export const threadId = sourceId.describe('The id or name of a thread.');
const addThreadRequest = z.strictObject({
  name: label.describe('What the story is called. An item that has this phrase belongs to it. OR joins several.'),
  id: sourceId.optional().describe('Made from the name if left out.'),
  terms: z
    .array(label, 'must be a list')
    .max(100)
    .optional()
    .describe('Other phrases by which its items are known, in any language.'),
});

export const operations: Operations<Store['threads']> = {
  list: operation({
    summary: 'The followed stories',
    route: { name: 'listThreads', method: 'GET', path: `${TOPIC}/threads` },
    call: (store, { topic }) => store.threads.list(topic),
    run: async (context, topic) => (await load()).listThreads(topicOf(context, topic)),
  }),
  add: operation({
    summary: 'Follow a story',
    route: { name: 'addThread', method: 'POST', path: `${TOPIC}/threads`, status: 201 },
    tool: { name: 'add_thread', effect: 'writes' },
    description:
      'Follow a story ("keep following 4"). Items that have its name or a term, as a phrase, rank higher and are kept. Choose short phrases that later news will use.',
    input: addThreadRequest,
    call: (store, { topic, name, ...options }) => store.threads.add(topic, name, options),
    async run(context, topic, name, options) {
      const given = optionsOf(addThreadRequest, { ...options, name });
      return (await load()).addThread(context, topicOf(context, topic), given.name, given);
    },
  }),
  show: operation({
    summary: "A thread's timeline, oldest first",
    route: { name: 'getThread', method: 'GET', path: `${TOPIC}/threads/:id` },
    input: pageRequest,
    call: (store, { topic, id, ...options }) => store.threads.show(topic, id, options),
    async run(context, topic, id, options) {
      const { timeline } = await import('../../threads/timeline.js');
      const [known, page] = [topicOf(context, topic), optionsOf(pageRequest, options)];
      return timeline(context, known, (await load()).requireThread(known, plainId(id)), page);
    },
  }),
  remove: operation({
    summary: 'Stop following a story',
    route: { name: 'removeThread', method: 'DELETE', path: `${TOPIC}/threads/:id` },
    tool: { name: 'remove_thread', effect: 'destroys', arguments: { id: threadId } },
    description: 'Stop following a story. Its old items may then be pruned.',
    call: (store, { topic, id }) => store.threads.remove(topic, id),
    run: async (context, topic, id) => (await load()).removeThread(context, topicOf(context, topic), plainId(id)),
  }),
};
