import * as z from 'zod';
import { parseDate } from '../util/dates/parse-date.js';
import { SourceError } from '../util/failure.js';
import { checkJsonShape } from '../util/files/json-shape.js';
import { MAX_ENTRIES, MAX_NODES, overLimit } from '../util/limits.js';
import { isWebUrl, webLink } from '../util/web/links.js';
import type { Feed, FeedContext } from './feed.js';
import { htmlToText } from './html-text.js';
import type { RawEntry } from './types.js';

// A field of the wrong type costs that field, not the entry.
const text = z.union([z.string(), z.number().transform(String)]).catch('');
const itemSchema = z.object({
  id: text,
  url: text,
  external_url: text,
  title: text,
  summary: text,
  content_text: text,
  content_html: text,
  date_published: text,
  date_modified: text,
  attachments: z.array(z.object({ url: text })).catch([]),
});
const feedSchema = z.object({ version: text, title: text, feed_url: text, items: z.array(z.unknown()) });

function tryParse(json: string): unknown {
  try {
    // Raw line breaks inside strings are the usual damage.
    return JSON.parse(json.replace(/[^ -\uffff]/g, ' '));
  } catch {
    return undefined;
  }
}

function toRawEntry(
  item: z.infer<typeof itemSchema>,
  base: string | undefined,
  timezone: string | null,
): RawEntry {
  const links = [item.url, isWebUrl(item.id) ? item.id : '', item.external_url, item.attachments[0]?.url ?? ''];
  return {
    guid: item.id,
    url: links.map((link) => webLink(link, base)).find(Boolean) ?? '',
    title: item.title,
    summary: item.summary,
    content: item.content_text || htmlToText(item.content_html, true),
    published_at: parseDate(item.date_published, { timezone }) ?? parseDate(item.date_modified, { timezone }),
  };
}

/** JSON Feed 1.0 or 1.1, or `null` if the JSON is something else. */
export function readJsonFeed(json: string, context: FeedContext): Feed | null {
  const lastItemEnd = checkJsonShape(json, MAX_NODES);
  const whole = tryParse(json);
  const truncated = whole === undefined;
  const feed = feedSchema.safeParse(truncated ? tryParse(`${json.slice(0, lastItemEnd)}]}`) : whole).data;
  if (!feed && truncated && json.includes('jsonfeed.org'))
    throw new SourceError('parse', 'The JSON Feed is not valid JSON');
  if (!feed) return null;
  if (feed.items.length > MAX_ENTRIES) throw overLimit(MAX_ENTRIES, 'entries');

  const base = context.baseUrl ?? (isWebUrl(feed.feed_url) ? feed.feed_url : undefined);
  const items = feed.items.flatMap((item) => itemSchema.safeParse(item).data ?? []);
  const entries = items.map((item) => context.finish(toRawEntry(item, base, context.timezone)));
  // Many APIs answer with "items". Without the version, only entries with links make it a feed.
  if (!feed.version.includes('jsonfeed') && !entries.some((entry) => entry.url)) return null;
  return { title: feed.title, entries, ttlSeconds: null, truncated };
}
