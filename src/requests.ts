// What callers may pass. The library checks its arguments with these, and the HTTP and MCP servers publish them.
import * as z from 'zod';
import { ruleKeys } from './config/rules-file.js';
import { selectorKeys } from './config/selectors.js';
import { INGEST_FORMATS } from './config/settings.js';
import { sourceId } from './config/source-schema.js';
import type { Progress } from './context/options.js';
import { StoreError } from './util/errors.js';
import { oneLine } from './util/text.js';
import { iso, withinYears } from './util/time.js';
import { decimal, flag, language, oneOf, text, wholeNumber } from './util/typed.js';

const MAX_PAGE = 100_000;

const label = text.refine(
  (it) => it.length <= 200 && !it.includes('\0'),
  'must be at most 200 characters, none of them NUL',
);
const limit = (meaning: string) => wholeNumber(1, MAX_PAGE).optional().describe(meaning);
export const offset = wholeNumber(0, 10_000_000).optional().describe('How many to pass over.');
const channel = label.optional().describe('Whose memory of past digests to use. "default" if left out.');
const feedUrl = text
  .refine((it) => it.length <= 8192, 'is too long')
  .describe('A feed, a web page that links to one, or with "items" any page or JSON document.');
const eventId = z.string('must be text').trim().toLowerCase();

export const topicName = text;
export const topicsRequest = z.strictObject({ topics: z.array(topicName, 'must be a list').optional() });
export const languageRequest = z.strictObject({
  lang: language.optional().describe("zh-CN or en. The topic's language if left out."),
});
export const eventsRequest = z.strictObject({
  source: sourceId.optional().describe('Only this source, by its id or name.'),
});
export const exportRequest = topicsRequest.extend({ format: oneOf(INGEST_FORMATS).optional() });
export const historyRequest = languageRequest.extend({ limit: limit('How many attempts, newest first.') });
export const pruneRequest = z.strictObject({ dryRun: flag.optional() });

export const refreshRequest = eventsRequest.extend({
  force: flag
    .optional()
    .describe('Ignore the TTL and the wait after a failure, but not the 24 h pause or a Retry-After.'),
});

const dateAsText = (value: unknown): unknown =>
  value instanceof Date ? (new Date(withinYears(value.getTime())).toJSON() ?? 'Invalid Date') : value;
const time = z.preprocess(dateAsText, text);

export const score = decimal(-Number.MAX_VALUE, Number.MAX_VALUE, 'must be a number').nullable();
const scoresSchema = z.record(eventId, score, 'must map each event_id to a number');

export const rankRequest = z.strictObject({
  limit: limit('How many events. 15 if left out.'),
  offset,
  q: z.string('must be text').optional().describe('Rank only the stories that match this search query.'),
  scores: z
    .preprocess((value) => (value instanceof Map ? Object.fromEntries(value) : value), scoresSchema)
    .optional()
    .describe('Your own base scores, by event_id. null means no score.'),
  repeats: oneOf(['demote', 'skip', 'updates'])
    .optional()
    .describe(
      'What to do with stories that a recent digest showed. "updates" keeps those whose news has changed. "demote" if left out.',
    ),
  channel,
  id: label.optional().describe('The id of the digest being made. If it was recorded before, it is ignored.'),
});

export const recordRequest = z.strictObject({
  event_ids: z
    .array(
      z.union([eventId, z.array(eventId).min(1).max(1000)], 'must be an event id, or a list of them'),
      'must be a list of event ids',
    )
    .max(10_000)
    .describe(
      'The events that were really delivered, in order. [A, B] in place of an id says that A and B are one story.',
    ),
  channel,
  id: label.optional().describe('Recording the same id again replaces that digest, which makes a retry safe.'),
});

export const pageRequest = z.strictObject({ limit: limit('How many. All if left out.'), offset });
export const channelRequest = z.strictObject({ channel });
export const digestsRequest = channelRequest.extend(pageRequest.shape);
export const digestId = label;

export const itemRequest = channelRequest.extend({
  event_ids: z.array(eventId, 'must be a list of event ids').max(100).optional().describe('The items to read.'),
  number: wholeNumber(1, 10_000).optional().describe('In place of ids: the entry with this number in a digest.'),
  digest: label.optional().describe("That digest's id. The latest if left out."),
  fetch: flag.optional().describe('Also fetch the linked page, once, and return its text as "article".'),
});

export const addThreadRequest = z.strictObject({
  name: label.describe('What the story is called. An item that has this phrase belongs to it.'),
  id: sourceId.optional().describe('Made from the name if left out.'),
  terms: z
    .array(label, 'must be a list')
    .max(100)
    .optional()
    .describe('Other phrases by which its items are known, in any language.'),
});

export const updateRequest = z.strictObject({
  name: label.transform(oneLine).pipe(z.string()).optional(),
  weight: decimal(0, 1_000_000).optional().describe('Multiplies the score of its stories. 1 is usual.'),
  enabled: flag.optional(),
});

export const connectRequest = z.strictObject({
  format: oneOf(INGEST_FORMATS).optional().describe('That of a file that Skrya wrote, or else v1, if left out.'),
  limit: wholeNumber(1, 10_000).optional().describe('How many stories the export holds. 15 if left out.'),
});

export const changesRequest = z.strictObject({
  after: text.optional().describe('The cursor of the previous page. Leave it out to start at the beginning.'),
  limit: limit('How many events. 100 if left out.'),
});

export const searchRequest = eventsRequest.extend({
  q: z
    .string('must be text')
    .optional()
    .describe(
      'May be left out when there is a filter. Words that must all appear. "Quoted words" must be adjacent, and OR gives alternatives.',
    ),
  topic: topicName.optional().describe('Only this topic.'),
  since: time.optional().describe('The earliest date, such as 2026-05-17.'),
  until: time.optional().describe('The latest date, inclusive.'),
  without: z.string('must be text').optional().describe('Leave out the items that have any of these words.'),
  sort: oneOf(['relevance', 'date']).optional().describe('"date" is newest first.'),
  offset,
  limit: wholeNumber(1, 5000).optional().describe('How many events. 20 if left out.'),
});

export const pushRequest = z.strictObject({
  source: sourceId
    .optional()
    .describe('The pushed source. The first runtime-retrieval source, or "ingest", if left out.'),
  error: text.nullish().describe('Record this failure, in place of results.'),
});

export const replaceRequest = z.strictObject({ url: feedUrl, ...selectorKeys });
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

export const addRuleRequest = z.strictObject({
  ...ruleKeys,
  id: ruleKeys.id.optional().describe('Made from the words if left out.'),
  until: z.preprocess(dateAsText, ruleKeys.until).optional().describe('The last day on which it applies.'),
  dry_run: flag.optional().describe('Say what it would hit, and write nothing.'),
});

// The library takes a little more than can come over the wire.
const aFunction = z.custom<never>((value) => typeof value === 'function', 'must be a function');
const signal = z.instanceof(AbortSignal, { error: 'must be an AbortSignal' }).optional();

export const refreshOptions = refreshRequest.extend({
  ...topicsRequest.shape,
  dryRun: flag.optional(),
  signal,
  onProgress: z
    .custom<(progress: Progress) => void>((it) => typeof it === 'function', 'must be a function')
    .optional(),
});
export const opmlOptions = z.strictObject({ untrusted: flag.optional() });
export const addressOptions = z.strictObject({ untrusted: flag.optional(), ...selectorKeys });
export const addOptions = addRequest.omit({ url: true }).extend(addressOptions.shape);
export const searchOptions = searchRequest.omit({ q: true });
export const recordOptions = recordRequest.omit({ event_ids: true });
export const itemOptions = itemRequest.omit({ event_ids: true });
export const addRuleOptions = addRuleRequest.omit({ dry_run: true }).extend({ dryRun: flag.optional() });
export const ingestOptions = pushRequest.extend({
  data: z
    .custom<object | string>((it) => typeof it === 'string' || it instanceof Object, 'must be an object or text')
    .optional(),
  file: text.optional(),
});
export const sqlValues = z.array(
  z.union(
    [
      z.string(),
      z.number(),
      z.null(),
      z.date().transform((date) => iso(date.getTime())),
      z.bigint(),
      z.instanceof(Uint8Array),
    ],
    'must be text, a number, a Date or null',
  ),
  'must be a list',
);
export const schedulerOptions = z.object({ onWarning: aFunction.optional(), onError: aFunction.optional() });
export const copyOptions = z.strictObject({
  to: z.string('must be a URL'),
  dataRoot: z.string('must be a path').optional(),
});
export const storeOptions = z.object({
  databaseUrl: z.string('must be a URL').nullish(),
  dataRoot: z.string('must be a path').nullish(),
  clock: aFunction.nullish(),
  adapters: z.record(z.string(), aFunction.optional(), 'must map each type to a function').nullish(),
  lookup: aFunction.nullish(),
  signal: signal.nullable(),
  busyTimeoutMs: z.union([z.number(), z.literal(Infinity)], 'must be a number').nullish(),
  onProgress: aFunction.nullish(),
  onStatusChange: aFunction.nullish(),
});
