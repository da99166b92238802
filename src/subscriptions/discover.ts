// Checks an address before it is written to sources.json, and finds the feed if it is a web page's.

import { topicPaths } from '../config/data-root.js';
import { FieldError, namesSecret, toSourceConfig } from '../config/source-config.js';
import { sourceSchema } from '../config/source-schema.js';
import type { SourceConfig } from '../config/types.js';
import type { Context } from '../context.js';
import { SourceReader } from '../refresh/source-reader.js';
import { StoreError } from '../util/errors.js';
import { errorLine, type Failure, SourceError } from '../util/failure.js';
import { redact } from '../util/web/secrets.js';

export interface Found {
  /** What to write as the source's `url`. */
  url: string;
  title: string;
  itemCount: number;
}

/** Where site generators put a feed that their pages do not announce. */
const USUAL_PATHS = ['feed', 'rss.xml', 'atom.xml', 'feed.xml', 'index.xml'];

function configOf(context: Context, topicId: string, entry: Record<string, unknown>): SourceConfig {
  const { data, error } = sourceSchema.safeParse({ ...entry, id: 'new', type: 'rss' });
  try {
    if (!data) throw new FieldError(error.issues[0]?.path.join('.') ?? '', error.issues[0]?.message ?? '');
    return toSourceConfig(data, {
      root: context.root,
      folder: topicPaths(context.root, topicId).folder,
      position: 0,
      adapterTypes: [],
    });
  } catch (thrown) {
    throw thrown instanceof FieldError
      ? new StoreError('invalid_input', `${thrown.field}: ${thrown.message}.`)
      : thrown;
  }
}

/** The page's own suggestions, then the usual places. Only its own origin gets the login that the page needed. */
function placesToLook(page: string, failure: Failure): string[] {
  const { origin, pathname, username, password } = new URL(page);
  const folders = [origin + pathname.replace(/\/?$/, '/'), page];
  const links = [
    ...(failure.feedLinks ?? []),
    ...folders.flatMap((folder) => USUAL_PATHS.map((path) => new URL(path, folder).href)),
  ];
  // A page must not be able to make us expand a secret into an address of its choosing.
  const urls = links.filter((link) => !namesSecret(link)).map((link) => new URL(link));
  return [
    ...new Set(urls.map((url) => (url.origin === origin ? Object.assign(url, { username, password }) : url).href)),
  ];
}

async function lookAround(
  reader: SourceReader,
  config: SourceConfig,
  page: string,
  failure: Failure,
): Promise<Found | null> {
  for (const url of placesToLook(page, failure)) {
    const sameOrigin = new URL(url).origin === new URL(page).origin;
    // A link from a page is as good as a redirect: it gets no headers elsewhere, and no way into a private network.
    const guarded = {
      headers: sameOrigin ? config.headers : {},
      publicOnly: config.publicOnly || reader.http.isPublic(page),
    };
    const found = await check(reader, { ...config, ...guarded, urls: [url] }, url);
    if (!('kind' in found)) return found;
  }
  return null;
}

async function check(reader: SourceReader, config: SourceConfig, url: string): Promise<Found | Failure> {
  try {
    const { feed } = await reader.peek(config);
    return { url, title: feed?.title ?? '', itemCount: feed?.entries.length ?? 0 };
  } catch (error) {
    if (error instanceof SourceError) return error.failure;
    throw error;
  }
}

/** `entry` is the entry as it would be in sources.json, with the address to check as its `url`. */
export async function findFeed(
  context: Context,
  topicId: string,
  entry: Record<string, unknown> & { url: string },
): Promise<Found> {
  const config = configOf(context, topicId, entry);
  const reader = new SourceReader(context, context.configuration().settings, context.stop.controller.signal);
  try {
    const result = await check(reader, config, entry.url);
    if (!('kind' in result)) return result;
    const [page] = config.urls;
    // An address found from a page could carry the expanded secret into the file.
    const mayLook = result.kind === 'not_a_feed' && page !== undefined && !namesSecret(entry.url);
    const found = mayLook ? await lookAround(reader, config, page, result) : null;
    if (found) return found;
    const cause = errorLine(redact(result.message, config.secrets));
    throw new StoreError(
      result.kind === 'refused' ? 'invalid_input' : 'bad_source',
      `No usable feed at ${config.displayUrl}: ${cause}.`,
    );
  } finally {
    await reader.http.close();
  }
}
