import * as z from 'zod';
import type { Store } from '../api.js';
import { sourceId } from '../config/source-schema.js';
import type { StoreEvent } from '../items/event.js';
import * as request from '../requests.js';
import { groupBy } from '../util/collections.js';
import { wholeNumber } from '../util/typed.js';

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  input: Input;
  /** `fetches` also writes. */
  effect: 'reads' | 'writes' | 'fetches';
  call(store: Store, input: z.output<Input>, signal: AbortSignal): Promise<object>;
}

/** Only ties each call's types to its own schema. */
const tool = <Input extends z.ZodObject>(definition: Tool<Input>): Tool => definition;

const topic = request.topicName.describe('A topic_id or name from list_topics.');
const id = sourceId.describe('The source_id.');
const limit = (usual: number) =>
  wholeNumber(1, 50).optional().describe(`How many, at most 50. ${usual} if left out.`);

/** What an agent needs to write about an event. Unknown keys, which could be of any size, stay behind. */
function brief({
  event_id,
  source_id,
  source_name,
  title,
  description,
  url,
  published_at,
  notice,
}: StoreEvent): object {
  return { event_id, source_id, source_name, title, description, url, published_at, notice };
}

const pushedItem = z.looseObject({
  title: z.string().nullish(),
  url: z.string().nullish(),
  summary: z.string().nullish(),
  content: z.string().nullish(),
  source_name: z.string().nullish().describe('The publisher.'),
  published_at: z.string().nullish().describe('ISO 8601.'),
});

export const TOOLS: Tool[] = [
  tool({
    name: 'list_topics',
    description:
      'List the topics that the user follows. Start here: the other tools take a topic_id from this list.',
    input: z.object({}),
    effect: 'reads',
    call: (store) => store.topics(),
  }),
  tool({
    name: 'refresh',
    description:
      'Fetch the sources that are due. Call it before rank_digest; it is cheap when nothing is due. ' +
      'A source that fails is listed under "failures" and is no error of the call.',
    input: request.refreshRequest.extend({ topic: topic.optional().describe('All topics if left out.') }),
    effect: 'fetches',
    async call(store, { topic, ...options }, signal) {
      const { results, ...rest } = await store.refresh({
        ...options,
        signal,
        topics: topic === undefined ? [] : [topic],
      });
      const outcomes = [...groupBy(results, ({ outcome }) => outcome)].map(([outcome, group]) => [
        outcome,
        group.length,
      ]);
      const new_items = results.reduce((sum, result) => sum + result.new, 0);
      return {
        outcomes: Object.fromEntries(outcomes),
        new_items,
        failures: results.filter(({ error }) => error),
        ...rest,
      };
    },
  }),
  tool({
    name: 'health_report',
    description:
      "Get the Markdown section on source health to end a digest with, and the topic's sources, broken ones first.",
    input: request.languageRequest.extend({ topic }),
    effect: 'reads',
    async call(store, { topic, lang }) {
      const { sources } = await store.status(topic, { lang });
      const worstFirst = sources.toSorted((a, b) => Number(a.healthy) - Number(b.healthy));
      const listed = worstFirst.map(({ source_id, name, condition, last_error }) => ({
        source_id,
        name,
        condition,
        last_error,
      }));
      return { ...(await store.report(topic, { lang })), sources: listed };
    },
  }),
  tool({
    name: 'diagnose_source',
    description:
      'Find out why a source fails: its state, its last attempts and advice. Use it before replace_source or reset_source.',
    input: request.languageRequest.extend({ topic, id, limit: limit(10) }),
    effect: 'reads',
    call: (store, { topic, id, lang, limit = 10 }) => store.sources.history(topic, id, { lang, limit }),
  }),
  tool({
    name: 'rank_digest',
    description:
      'Get the best stories for a digest, each once however many sources carry it, with the health report. ' +
      'It writes nothing: once the digest is delivered, call record_digest with the event_ids that you used.',
    input: request.rankRequest.extend({ topic, limit: limit(15) }),
    effect: 'reads',
    async call(store, { topic, ...options }) {
      const result = await store.digests.rank(topic, options);
      const events = result.events.map((event) => {
        const { score, repeat, updated, also_in } = event;
        return { ...brief(event), score, repeat, updated, also_in };
      });
      return { ...result, events };
    },
  }),
  tool({
    name: 'record_digest',
    description:
      "Record the events that were really delivered, so that the next digests do not repeat them. Give an id, such as today's date, and a retry is safe.",
    input: request.recordRequest.extend({ topic }),
    effect: 'writes',
    call: (store, { topic, event_ids, ...options }) => store.digests.record(topic, event_ids, options),
  }),
  tool({
    name: 'search',
    description:
      'Search the items already stored, in English or Chinese, best match first. It does not search the web.',
    input: request.searchRequest.extend({ limit: limit(20) }),
    effect: 'reads',
    async call(store, { q, ...options }) {
      const { events } = await store.search(q, options);
      return { events: events.map((event) => ({ topic_id: event.topic_id, ...brief(event) })) };
    },
  }),
  tool({
    name: 'push_results',
    description:
      'Store items that you found yourself, such as web search results, so that they are ranked with the feeds. ' +
      'Each push becomes the current set of its source. If your search failed, give "error" and no items.',
    input: request.pushRequest.extend({ topic, items: z.array(pushedItem).optional() }),
    effect: 'writes',
    call: (store, { topic, items, source, error }) =>
      store.ingest(
        topic,
        error && !items?.length ? { source, error } : { source, error: error ?? undefined, data: { items } },
      ),
  }),
  tool({
    name: 'add_source',
    description:
      'Add a feed that the user asked for. The address is checked first, and may be a web page that links to a feed. ' +
      'It must be public http(s). A new topic name makes that topic.',
    input: request.addRequest.extend({ topic }),
    effect: 'fetches',
    call: (store, { topic, url, ...options }) => store.sources.add(topic, url, { ...options, untrusted: true }),
  }),
  tool({
    name: 'replace_source',
    description:
      'Give a broken source a new public address, when the user agrees. The address is checked first; the stored items stay.',
    input: request.replaceRequest.extend({ topic, id }),
    effect: 'fetches',
    call: (store, { topic, id, url }) => store.sources.replace(topic, id, url, { untrusted: true }),
  }),
  tool({
    name: 'reset_source',
    description:
      "Clear a source's failures and lift its pause, once the cause is fixed. Call refresh afterwards to try it.",
    input: z.strictObject({ topic, id }),
    effect: 'writes',
    call: (store, { topic, id }) => store.sources.reset(topic, id),
  }),
];
