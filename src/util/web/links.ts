import { stripControls } from '../text.js';

const TRACKING_NAMES =
  /^(?:utm_\w*|pk_\w+|mtm_\w+|at_(?:medium|campaign)|ns_\w+|mc_[ce]id|_hs(?:enc|mi)|_ga|_gl|(?:fb|g|d|y|ms|tw|tt)clid|msclkid|[gw]braid|igshid|mkt_tok|cmpid|ncid|ocid|smid|spm|spm_id_from|vd_source|share_(?:source|medium)|xtor|wt[._]mc(?:_id)?|ref_src|phpsessid|jsessionid)(?:=|$)/i;
// Some sites use these names for what the page shows, so the value has to look like tracking too.
const TRACKING_PAIRS = /^(?:ref=[a-z_.-]*|(?:from|source|src|via|f|feed)=[\w.-]*(?:rss|feed|atom)[\w.-]*)$/i;
const PARTS = /^https?:\/\/(?:www\.)?([^/?#]*)([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/is;
const MAX_LINK_LENGTH = 8192;

const isTracking = (pair: string): boolean => TRACKING_NAMES.test(pair) || TRACKING_PAIRS.test(pair);

/** A cache's address holds the publisher's own. */
const AMP_CACHE =
  /^https?:\/\/(?:[\w-]+\.cdn\.ampproject\.org\/[cv]|(?:www\.)?google\.[a-z.]+\/amp)\/(?:s\/)?([^#]+).*/is;
/** In m.example.com and en.m.example.org, but not in amp.dev or m.co.uk. */
const MOBILE_LABEL = /(?<=^|\.)(?:amp|m|mobile|wap|3g)\.(?!(?:com?|org|net)\.[a-z]{2}$)(?=[^.]+\.)/;
/** /amp/story, /story/amp, /story.amp and /story.amp.html. */
const AMP_IN_PATH = /\/amp(?=\/.)|(?<=[^/])\/amp(?:\.html|\/)?$|\.amp(?=(?:\.html?)?\/?$)/;
const MOBILE_PAIR = /^(?:_?amp(?:=(?:1|true)?)?|(?:output(?:type)?|format)=amp|amp_\w+=.*|usqp=.*|m=[01])$/i;

const isIncidental = (pair: string): boolean => pair === '' || isTracking(pair) || MOBILE_PAIR.test(pair);

/**
 * What two links to one article have in common: no scheme, `www.`, closing slash or tracking parameter, and nothing
 * that asks for the AMP or mobile page. `past_key` is made from it, so a change here needs a migration.
 */
export function linkKey(url: string): string {
  const [, host = '', given = '', query = '', fragment = ''] =
    PARTS.exec(url.replace(AMP_CACHE, 'https://$1')) ?? [];
  const path = given.replace(AMP_IN_PATH, '');
  const kept = query ? query.split('&').filter((pair) => !isIncidental(pair)) : [];
  return (
    host.toLowerCase().replace(MOBILE_LABEL, '') +
    (path.endsWith('/') ? path.slice(0, -1) : path) +
    (kept.length > 0 ? `?${kept.sort().join('&')}` : '') +
    (fragment && !isTracking(fragment) ? `#${fragment}` : '')
  );
}

export const isWebUrl = (text: string): boolean => /^https?:\/\/[^/\s]/i.test(text) && URL.canParse(text);

/** Subscribe buttons write `feed://host/…` or `feed:https://host/…`. */
export const withoutFeedScheme = (url: string): string =>
  url.replace(/^feed:(?=https?:)/i, '').replace(/^feed:/i, 'http:');

/** Resolves a reference of any scheme, or gives `undefined`. */
export const resolveUrl = (reference: string, base: string | undefined): string | undefined =>
  URL.canParse(reference, base) ? new URL(reference, base).href : undefined;

/** An absolute http(s) link, or `''`. One that is absolute already stays as the feed spelled it. */
export function webLink(reference: string, base?: string): string {
  const link = stripControls(reference)
    .replace(/[\t\r\n]/g, '')
    .trim();
  // What a template prints when it has no link.
  if (/^(?:|#|null|undefined|None)$/.test(link) || link.length > MAX_LINK_LENGTH) return '';
  if (isWebUrl(link)) return link;
  const resolved = resolveUrl(/^www\.[\w-]+\./.test(link) ? `http://${link}` : link, base) ?? '';
  return isWebUrl(resolved) ? resolved : '';
}

/** The host with its port, which is what limits and waits go by. */
export const authorityOf = (url: string): string => new URL(url).host;
