import { Readability } from '@mozilla/readability';
import { parseHTML } from 'linkedom';
import { serialize } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { SourceError } from '../../util/failure.js';
import { shorten } from '../../util/text.js';
import { isBotWall } from '../../util/web/bot-wall.js';
import { decodePage } from '../../util/web/decode.js';
import { paragraphs } from '../entry.js';
import { htmlToText } from '../html-text.js';
import type { RawBody } from '../types.js';
import { parsePage } from './page-tree.js';

export interface ArticleJob extends RawBody {
  contentType: string | undefined;
  charset: string | undefined;
}

/** A page with less text than this says something like "Loading…". */
const MIN_ARTICLE_LENGTH = 30;
/** A real article can quote the words of a bot wall, but a bot wall is never this long. */
const MAX_WALL_LENGTH = 1000;

const MAX_NOTICE_LENGTH = 300;
const NOTICE =
  /\b(?:subscribe|sign in|log in) to (?:continue|read|keep)|\b(?:we|site) uses? cookies|enable javascript|(?:登录|订阅|付费)后/i;

function extract(html: string): string {
  // Readability needs the <html> and <body> that a page may leave out, and linkedom does not supply them.
  const { document } = parseHTML(serialize(parsePage(html), { treeAdapter: adapter })) as unknown as {
    document: ConstructorParameters<typeof Readability>[0];
  };
  return htmlToText(new Readability(document).parse()?.content ?? '', true);
}

/** The main text of a page, in paragraphs. */
export function readArticle(bytes: Buffer, { contentType = 'text/html', charset }: ArticleJob): string {
  const [type = ''] = contentType.toLowerCase().split(';');
  if (!/html|^text\/plain/.test(type))
    throw new SourceError('parse', `The link gives ${shorten(type, 60)}, not a web page`);
  const page = decodePage(bytes, charset);
  const text = paragraphs(type.includes('html') ? extract(page) : page);
  if (text.length < MAX_WALL_LENGTH && isBotWall(page))
    throw new SourceError('blocked', 'A bot wall answered in place of the page');
  if (text.length < MAX_NOTICE_LENGTH && NOTICE.test(text))
    throw new SourceError('blocked', 'The page has only a notice about cookies, a login or a subscription');
  if (text.length < MIN_ARTICLE_LENGTH)
    throw new SourceError('empty', 'The page has no article text. It may need JavaScript');
  return text;
}
