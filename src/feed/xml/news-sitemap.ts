// A sitemap whose addresses have `news:` entries. Those without one are pages, and no news.

import { parseDate } from '../../util/dates/parse-date.js';
import { SourceError } from '../../util/failure.js';
import { MAX_DEPTH, MAX_ENTRIES, overLimit } from '../../util/limits.js';
import { webLink } from '../../util/web/links.js';
import type { Feed, FeedContext } from '../feed.js';
import { decodeEntities } from '../html-text.js';
import type { RawEntry } from '../types.js';
import { scanMarkup } from './markup.js';

const ROOT = /<(?:[\w.-]{1,50}:)?urlset[\s>]/;
/** By the element and its parent, without their prefixes. */
const FIELDS = new Map(
  Object.entries({
    'url/loc': 'url',
    'news/title': 'title',
    'news/publication_date': 'date',
    'url/lastmod': 'modified',
    'news/keywords': 'keywords',
    'publication/name': 'publication',
    'image/loc': 'image',
  }),
);

export const isSitemap = (text: string): boolean => ROOT.test(text.slice(0, 4096));

function toRawEntry(found: Map<string, string>, { baseUrl, timezone }: FeedContext): RawEntry {
  const field = (name: string): string => found.get(name)?.trim() ?? '';
  return {
    guid: '',
    url: webLink(field('url'), baseUrl),
    title: field('title'),
    summary: '',
    content: '',
    published_at: parseDate(field('date'), { timezone }) ?? parseDate(field('modified'), { timezone }),
    categories: field('keywords').split(','),
    image_url: webLink(field('image'), baseUrl),
  };
}

export function readNewsSitemap(xml: string, context: FeedContext): Feed {
  const feed: Feed = { title: '', entries: [], ttlSeconds: null, truncated: true };
  const open: string[] = [];
  let found = new Map<string, string>();
  let reading: string | undefined;
  let addresses = 0;
  scanMarkup(xml, {
    open({ local }, selfClosing) {
      if (selfClosing) return;
      if (open.push(local) > MAX_DEPTH) throw overLimit(MAX_DEPTH, 'levels of nesting');
      if (local === 'url') found = new Map();
      const field = FIELDS.get(open.slice(-2).join('/'));
      reading = field && !found.has(field) ? field : undefined;
    },
    text(text, isCdata) {
      if (reading) found.set(reading, (found.get(reading) ?? '') + (isCdata ? text : decodeEntities(text)));
    },
    close({ local }) {
      reading = undefined;
      if (open.includes(local)) open.length = open.lastIndexOf(local);
      if (local === 'urlset') feed.truncated = false;
      if (local !== 'url') return;
      if (++addresses > MAX_ENTRIES) throw overLimit(MAX_ENTRIES, 'entries');
      if (found.has('title')) feed.entries.push(context.finish(toRawEntry(found, context)));
      feed.title ||= found.get('publication') ?? '';
    },
  });
  if (feed.entries.length === 0 && addresses > 0)
    throw new SourceError('not_a_feed', 'A sitemap without news: entries, not a feed');
  return feed;
}
