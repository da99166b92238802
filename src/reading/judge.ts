// Decides which of a page's texts is the item's article. A wrong text would be quoted as the news, so doubt is an error.
import type { ArticlePage } from '../feed/html/article.js';
import { SourceError } from '../util/failure.js';
import { type Expected, type Signs, signsOf } from './signs.js';

/** In bytes: a label such as "Loading…", a sentence or two, a paragraph, a teaser, and a long text. */
const SIZE = { label: 30, line: 250, paragraph: 700, teaser: 1500, long: 4000 };
const MOSTLY = 0.5;
const PARTLY = 0.25;

function isNotice({ size, isRelated, noticeShare, addressShare }: Signs): boolean {
  if (isRelated) return noticeShare >= MOSTLY && addressShare >= (size < SIZE.teaser ? PARTLY : MOSTLY);
  if (noticeShare >= MOSTLY || (noticeShare >= PARTLY && addressShare >= PARTLY)) return true;
  // A blog may speak to its reader too, but has more to say.
  return size < SIZE.paragraph && addressShare >= MOSTLY;
}

/** A witty or translated title shares no words with its article, so that alone is not held against a text. */
function isSomethingElse(signs: Signs): boolean {
  const { size, ownSize, isRelated, missesSummary, hasSummary, hasItemsTitle, proseShare } = signs;
  if (isRelated) return false;
  // A short post may be all in the feed. But the summary with a line added is how a gate looks in any language.
  if (hasSummary) return ownSize > 0 && ownSize < SIZE.line;
  if (size >= SIZE.teaser) return missesSummary && !(hasItemsTitle && size >= SIZE.long);
  return missesSummary || ownSize < SIZE.line || proseShare < MOSTLY;
}

function faultOf(signs: Signs, page: ArticlePage): SourceError | null {
  const isShort = signs.size < SIZE.teaser;
  if (isShort && page.isChallenge && !signs.isRelated)
    return new SourceError('blocked', 'A bot wall answered in place of the page');
  if (signs.size < SIZE.label)
    return new SourceError('empty', 'The page has no article text. It may need JavaScript');
  if (isNotice(signs))
    return new SourceError(
      'blocked',
      'The page has only a notice, such as one about cookies, a login or a subscription',
    );
  if ((isShort && (page.isGated || signs.breaksOff)) || (signs.size < SIZE.long && signs.endsAtGate))
    return new SourceError('blocked', 'The page has only the start of the article. It may need a subscription');
  if (isSomethingElse(signs))
    return new SourceError('blocked', "The page's text does not seem to be this item's article");
  return null;
}

/** Whether a hidden text is the body. `shown` is `null` where what the page shows is no article. */
function isBody(hidden: Signs, holdsPlace: boolean, shown: Signs | null): boolean {
  if (!hidden.isRelated && !holdsPlace) return false;
  if (shown === null) return true;
  if (hidden.isRelated && !shown.isRelated) return holdsPlace || shown.size < SIZE.teaser;
  const isFarLonger = shown.size < SIZE.teaser && hidden.size > 2 * shown.size;
  return holdsPlace && isFarLonger && hidden.isRelated === shown.isRelated;
}

/** The item's article, or else a `SourceError` that says what the page has in its place. */
export function articleOf(page: ArticlePage, item: Expected): string {
  const shown = signsOf(page.text, page.headlines, item);
  const fault = faultOf(shown, page);
  const body = page.hidden.find(({ text, holdsPlace }) => {
    const signs = signsOf(text, page.headlines, item);
    return faultOf(signs, page) === null && isBody(signs, holdsPlace, fault ? null : shown);
  });
  if (body) return body.text;
  if (fault) throw fault;
  return page.text;
}
