import { Parser } from 'htmlparser2';
import { SourceError } from '../util/failure.js';
import { isBotWall } from '../util/web/bot-wall.js';
import { resolveUrl, webLink } from '../util/web/links.js';

const FEED_TYPE = /^application\/(?:rss\+xml|atom\+xml|rdf\+xml|feed\+json)/i;
const FEED_PATH = /(?:^|\/)(?:(?:feed|rss|atom)(?:\/|\.xml|\.json)?|index\.xml|[\w-]+\.(?:rss|atom))$/i;
const MAX_PAGE_CHARS = 2_000_000;
const MAX_LINKS = 5;

/** The feeds that a page announces, then the links on it that look like feeds. */
function feedLinks(html: string, pageUrl: string | undefined): { announced: string[]; likely: string[] } {
  const found = { announced: new Set<string>(), likely: new Set<string>() };
  let base = pageUrl;
  const parser = new Parser({
    onopentag(name, { href = '', rel = '', type = '' }) {
      if (name === 'base') base = resolveUrl(href, pageUrl) ?? base;
      else if (name === 'link' && /alternate|feed/i.test(rel) && FEED_TYPE.test(type.trim())) {
        found.announced.add(webLink(href, base));
      } else if (name === 'a' && FEED_PATH.test(href)) found.likely.add(webLink(href, base));
    },
  });
  // Only these tags go to the parser, whose time grows with the square of the nesting.
  const tags = html.slice(0, MAX_PAGE_CHARS).match(/<(?:base|link|a)\s[^<>]*>/gi) ?? [];
  parser.end(tags.join('</a>'));
  return { announced: [...found.announced].filter(Boolean), likely: [...found.likely].filter(Boolean) };
}

/** Says what came in place of a feed. */
export function notAFeed(text: string, pageUrl: string | undefined): SourceError {
  if (!text.trim()) return new SourceError('empty', 'The response is empty');
  const { announced, likely } = feedLinks(text, pageUrl);
  if (announced.length === 0 && isBotWall(text))
    return new SourceError('blocked', 'A bot wall answered in place of the feed');
  const isComments = (link: string): number => Number(/comments/i.test(link));
  const links = [...new Set([...announced, ...likely])]
    .sort((a, b) => isComments(a) - isComments(b))
    .slice(0, MAX_LINKS);
  const isPage = links.length > 0 || /<(?:!doctype html|html|head|body)[\s>]/i.test(text.slice(0, 4096));
  const what = isPage ? 'A web page, not a feed' : 'Not an RSS, Atom or JSON feed';
  return new SourceError('not_a_feed', links[0] ? `${what}; it links to the feed ${links[0]}` : what, {
    feedLinks: links,
  });
}
