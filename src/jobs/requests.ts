// What callers may pass. The library checks its arguments with these, and the HTTP and MCP servers publish them.
import * as z from 'zod';
import { StoreError } from '../domain/errors.js';
import { INGEST_FORMATS } from '../domain/settings.js';
import { sourceId } from '../skrya/source-schema.js';
import { decimal, flag, language, oneOf, text, wholeNumber } from '../skrya/typed.js';

const MAX_PAGE = 100_000;

const label = text.refine((it) => it.length <= 200, 'must be at most 200 characters');
const limit = (meaning: string) => wholeNumber(1, MAX_PAGE).optional().describe(meaning);
const channel = label.optional().describe('Whose memory of past digests to use. "default" if left out.');
const feedUrl = text
  .refine((it) => it.length <= 8192, 'is too long')
  .describe('A feed, or a web page that links to one.');
const eventId = z.string('must be text').trim().toLowerCase();

export const topicName = text;
export const topicsRequest = z.strictObject({ topics: z.array(topicName, 'must be a list').optional() });
export const languageRequest = z.strictObject({
  lang: language.optional().describe("zh-CN or en. The topic's language if left out."),
});
export const eventsRequest = z.strictObject({ source: sourceId.optional().describe('Only this source.') });
export const exportRequest = topicsRequest.extend({ format: oneOf(INGEST_FORMATS).optional() });
export const historyRequest = languageRequest.extend({ limit: limit('How many attempts, newest first.') });
export const pruneRequest = z.strictObject({ dryRun: flag.optional() });

export const refreshRequest = eventsRequest.extend({
  force: flag
    .optional()
    .describe('Ignore the TTL and the wait after a failure, but not the 24 h pause or a Retry-After.'),
});

const scoresSchema = z.record(
  eventId,
  decimal(-Number.MAX_VALUE, Number.MAX_VALUE, 'must be a number'),
  'must map each event_id to a number',
);

export const rankRequest = z.strictObject({
  limit: limit('How many events. 15 if left out.'),
  scores: scoresSchema.optional().describe('Your own base scores, by event_id.'),
  repeats: oneOf(['demote', 'skip'])
    .optional()
    .describe('What to do with stories that a recent digest showed. "demote" if left out.'),
  channel,
  id: label.optional().describe('The id of the digest being made. If it was recorded before, it is ignored.'),
});

export const recordRequest = z.strictObject({
  event_ids: z
    .array(eventId, 'must be a list of event ids')
    .max(10_000)
    .describe('The events that were really delivered.'),
  channel,
  id: label.optional().describe('Recording the same id again replaces that digest, which makes a retry safe.'),
});

export const changesRequest = z.strictObject({
  after: text.optional().describe('The cursor of the previous page. Leave it out to start at the beginning.'),
  limit: limit('How many events. 100 if left out.'),
});

export const searchRequest = eventsRequest.extend({
  q: z.string('must be text').describe('Words that must all appear. "Quoted words" must be adjacent.'),
  topic: topicName.optional().describe('Only this topic.'),
  since: text.optional().describe('The earliest date, such as 2026-05-17.'),
  until: text.optional().describe('The latest date, inclusive.'),
  limit: wholeNumber(1, 5000).optional().describe('How many events. 20 if left out.'),
});

export const pushRequest = z.strictObject({
  source: sourceId
    .optional()
    .describe('The pushed source. The first runtime-retrieval source, or "ingest", if left out.'),
  error: text.nullish().describe('Record this failure, in place of results.'),
});

export const replaceRequest = z.strictObject({ url: feedUrl });
export const addRequest = replaceRequest.extend({
  id: sourceId.optional().describe('Made from the address if left out.'),
  name: label.optional().describe("The feed's own title if left out."),
});

/** Throws an `invalid_input` error that names the first thing wrong. `name` is for a value that has no keys. */
export function checked<T extends z.ZodType>(schema: T, value: unknown, name = 'request'): z.output<T> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new StoreError('invalid_input', `${issue?.path.join('.') || name}: ${issue?.message}.`);
}
