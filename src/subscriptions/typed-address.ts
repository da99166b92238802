// People type `example.com/feed`, and subscribe buttons give `feed://…`. This finds the web address that they mean.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { topicPaths } from '../config/data-root.js';
import { namesSecret } from '../config/secret-variables.js';
import type { Context } from '../context/context.js';
import type { ErrorKind } from '../util/failure.js';
import { isWebUrl } from '../util/web/links.js';
import { secretsInUrl } from '../util/web/secrets.js';
import type { Found, NotFound, Trust } from './discover.js';
import { findFeed } from './discover.js';

type Entry = Record<string, unknown> & { url: string };

/** A domain, localhost, an IP address, or any name with a port. */
const HOST =
  /^(?:(?:[\p{L}\p{N}-]+\.)+(?:\p{L}{2,}|xn--[\w-]+)|localhost|\d+(?:\.\d+){3}|\[[\da-f:]+\]|[\w-]+(?=:\d))(?::\d+)?(?=[/?#]|$)/iu;
/** `feed.xml` has the form of a host's name, but no domain ends so. */
const FILE_NAME = /^[^/?#]*\.(?:xml|rss|atom|rdf|json|html?|opml|txt|gz|db)$/i;
/** How a server that has only plain HTTP fails. */
const NO_HTTPS: ErrorKind[] = ['tls', 'connection'];

/** The web addresses that `typed` may stand for, likeliest first. Anything else is returned as it is. */
export function addressesFor(typed: string): string[] {
  // A Chinese keyboard gives a full-width colon.
  const address = typed.replace(/^(?:feed:(?:\/\/)?)?(https?)[:：]\/\//i, '$1://');
  const rest = address.replace(/^(?:feed[:：])?\/\//i, '');
  const hasHost = rest !== address || (HOST.test(rest) && !FILE_NAME.test(rest));
  return hasHost && isWebUrl(`https://${rest}`) ? [`https://${rest}`, `http://${rest}`] : [address];
}

/** sources.json can name a file, a variable and `feed://` as they are, so whoever may write there means those. */
function isMeantAsTyped(context: Context, topicId: string, url: string, { untrusted, isOwn }: Trust): boolean {
  if (isOwn || namesSecret(url)) return true;
  if (untrusted) return false;
  return /^feed:/i.test(url) || existsSync(resolve(topicPaths(context.root, topicId).folder, url));
}

/** As `findFeed`, for an address that may lack its scheme. Each one that is tried gets the address rules. */
export async function findTypedFeed(
  context: Context,
  topicId: string,
  entry: Entry,
  trust: Trust,
): Promise<Found | NotFound> {
  const find = (url: string) => findFeed(context, topicId, { ...entry, url }, trust);
  if (isMeantAsTyped(context, topicId, entry.url, trust)) return find(entry.url);
  const addresses = addressesFor(entry.url);
  const [likeliest = entry.url, plain] = addresses;
  let found = await find(likeliest);
  // A guess never sends credentials in the clear.
  const hasCredentials = secretsInUrl(likeliest).length > 0 || Object.keys(entry.headers ?? {}).length > 0;
  if ('error' in found && plain && !hasCredentials && NO_HTTPS.includes(found.error.findings.kind))
    found = await find(plain);
  // The topic may have it under the other scheme.
  return 'error' in found || found.isElsewhere ? found : { ...found, urls: [...found.urls, ...addresses] };
}
