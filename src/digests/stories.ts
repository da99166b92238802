// Decides when items from different sources tell one story, and whether a digest has told it already.

import { newsTime } from '../feed/entry.js';
import { groupBy } from '../util/collections.js';
import { HAN, normalize } from '../util/text.js';
import { HOUR } from '../util/time.js';
import { linkKey } from '../util/web/links.js';
import type { Article, ShownItem } from './types.js';

const HEADLINE_WINDOW = 48 * HOUR;
const MIN_HEADLINE_WORDS = 4;
/** How many earlier holders of a key an article is tried against. It keeps a flood of twins from going quadratic. */
const LOOK_BACK = 16;
const HAN_CHARACTER = new RegExp(`[${HAN}\\u3041-\\u30fa]`, 'gu');

/** A short headline, such as "Weekly update", says too little to tell that two articles are one story. */
function isDistinctive(title: string): boolean {
  const words = title
    .replace(HAN_CHARACTER, ' ')
    .split(' ')
    .filter((word) => /[\p{L}\p{N}]/u.test(word));
  return words.length + (title.match(HAN_CHARACTER)?.length ?? 0) / 2 >= MIN_HEADLINE_WORDS;
}

function linkOf({ url, link_shared, pushed }: Article): string | null {
  const link = linkKey(url);
  return link && (!link_shared || (pushed && link.includes('/'))) ? link : null;
}

const headlineOf = (article: Article): string => normalize(article.title);
const itemOf = (article: Article): string => `${article.source_id}\0${article.item_id}`;
/** The same again under a new item id, which happens when a feed without guids or dates edits a text. */
const eventOf = (article: Article): string => `${article.event_id}\0${article.published_at}`;
/** One pushed source can carry many publishers. */
export const publisherOf = (article: Article): string => `${article.source_id}\0${article.source_name}`;

const sharesHeadline = (a: Article, b: Article): boolean =>
  Math.abs(newsTime(a) - newsTime(b)) <= HEADLINE_WINDOW && isDistinctive(headlineOf(a));

/** Two items of one publisher are two stories, even under one link: think of a daily column. */
function sharePublisher(a: Article[], b: Article[]): boolean {
  const [few, many] = a.length < b.length ? [a, b] : [b, a];
  const publishers = new Set(few.map(publisherOf));
  return many.some((article) => publishers.has(publisherOf(article)));
}

/** Groups articles into stories, in the order of each story's first article. */
export function groupStories<T extends Article>(articles: T[]): T[][] {
  const storyOf = new Map(articles.map((article) => [article, [article]]));
  function join(a: T, b: T, surely: boolean): boolean {
    const [into = [], from = []] = [storyOf.get(a), storyOf.get(b)];
    if (into === from) return true;
    if (!surely && sharePublisher(into, from)) return false;
    for (const article of from) storyOf.set(article, into);
    into.push(...from);
    return true;
  }
  function joinBy(keyOf: (article: T) => string | null, fits: (a: T, b: T) => boolean): void {
    for (const group of groupBy(articles, keyOf).values()) {
      group.sort((a, b) => newsTime(a) - newsTime(b));
      for (const [i, article] of group.entries()) {
        group
          .slice(Math.max(0, i - LOOK_BACK), i)
          .findLast(
            (earlier) =>
              fits(earlier, article) &&
              join(earlier, article, keyOf === linkOf && Boolean(earlier.pushed && article.pushed)),
          );
      }
    }
  }
  joinBy(linkOf, () => true);
  joinBy(headlineOf, sharesHeadline);
  return [...new Set(storyOf.values())];
}

export interface Recollection {
  repeat: boolean;
  /** It was shown, and its content has changed since. */
  updated: boolean;
}

/** `shown` holds the stories of the recent digests, newest first. */
export function remember(shown: Article[][]): (story: Article[]) => Recollection {
  const all = shown.flatMap((story) => story.map((article) => ({ article, story })));
  const indexBy = (keyOf: (article: Article) => string | null) => {
    const index = groupBy(all, ({ article }) => keyOf(article));
    return (article: Article): typeof all => (index.size > 0 && index.get(keyOf(article) ?? '')) || [];
  };
  const byItem = indexBy(itemOf);
  const byEvent = indexBy(eventOf);
  const byLink = indexBy(linkOf);
  const byHeadline = indexBy(headlineOf);

  return (story) => {
    const changes = story.flatMap((article) => {
      const before = byItem(article)[0] ?? byEvent(article)[0];
      return before ? before.article.content_hash !== article.content_hash : [];
    });
    const toldByAnother = story.some((article) =>
      [...byLink(article), ...byHeadline(article).filter((it) => sharesHeadline(it.article, article))].some(
        (it) => article.pushed || !sharePublisher(it.story, story),
      ),
    );
    return { repeat: changes.length > 0 || toldByAnother, updated: changes.includes(true) };
  };
}

/** Each story that was shown. An item that has changed is there as shown, and then as it is now. */
export function shownStories(items: ShownItem[]): Article[][] {
  const versions = items.flatMap((item) =>
    item.now && item.now.event_id !== item.event_id
      ? [item, { ...item, title: item.now.title, url: item.now.url }]
      : [item],
  );
  return [...groupBy(versions, (item) => `${item.digest_seq}/${item.story}`).values()];
}
