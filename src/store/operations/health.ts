import * as health from '../../health/status.js';
import type { Store } from '../api.js';
import { languageRequest, optionsOf, topicName, topicOf } from '../arguments.js';
import { type Operations, operation, TOPIC } from '../operation.js';

export const operations: Operations<Pick<Store, 'topics' | 'status' | 'health' | 'report'>> = {
  topics: operation({
    summary: 'The topics of the data root',
    route: { name: 'listTopics', method: 'GET', path: '/api/topics' },
    call: (store) => store.topics(),
    run: async (context) => health.listTopics(context),
  }),
  status: (context, topic, options) =>
    health.status(
      context,
      topic === undefined ? undefined : topicName(topic),
      optionsOf(languageRequest, options).lang,
    ),
  health: (context, topic) => health.health(context, topicOf(context, topic)),
  report: operation({
    summary: 'The Markdown section on source health',
    route: { name: 'getReport', method: 'GET', path: `${TOPIC}/report` },
    input: languageRequest,
    call: (store, { topic, ...options }) => store.report(topic, options),
    run: (context, topic, options) =>
      health.report(context, topicOf(context, topic), optionsOf(languageRequest, options).lang),
  }),
};
