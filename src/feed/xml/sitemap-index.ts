// A sitemap of sitemaps has no news of its own, but one of its children may.
import { SourceError } from '../../util/failure.js';
import { plural } from '../../util/text.js';
import { webLink } from '../../util/web/links.js';
import { decodeEntities } from '../html-text.js';
import { scanMarkup } from './markup.js';

const ROOT = /<(?:[\w.-]{1,50}:)?sitemapindex[\s>/]/;
/** An error is cut to one short line, and half an address is of no use. */
const ROOM_FOR_ADDRESSES = 200;

export const isSitemapIndex = (text: string): boolean => ROOT.test(text.slice(0, 4096));

function childrenOf(xml: string, baseUrl: string | undefined): string[] {
  const children = new Set<string>();
  let address: string | null = null;
  scanMarkup(xml, {
    open({ local }) {
      address = local === 'loc' ? '' : null;
    },
    text(text, isCdata) {
      if (address !== null) address += isCdata ? text : decodeEntities(text);
    },
    close() {
      if (address !== null) children.add(webLink(address, baseUrl));
      address = null;
    },
  });
  return [...children].filter(Boolean);
}

/** Names as many children as fit, and first those with "news" in their path. */
export function sitemapIndexError(xml: string, baseUrl: string | undefined): SourceError {
  const all = childrenOf(xml, baseUrl);
  if (all.length === 0) return new SourceError('not_a_feed', 'A sitemap index that lists no sitemaps, not a feed');
  const isNews = (url: string): boolean => /news/i.test(url.replace(/^\w+:\/\/[^/]*/, ''));
  const named: string[] = [];
  for (const url of [...all.filter(isNews), ...all.filter((it) => !isNews(it))]) {
    if (named.length > 0 && [...named, url].join(', ').length > ROOM_FOR_ADDRESSES) break;
    named.push(url);
  }
  const others = all.length > named.length ? ` and ${plural(all.length - named.length, 'other')}` : '';
  return new SourceError(
    'not_a_feed',
    `A sitemap index, not a feed. Try one of its sitemaps: ${named.join(', ')}${others}`,
  );
}
