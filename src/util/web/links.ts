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
  /^https?:\/\/(?:[\w-]+\.cdn\.ampproject\.org\/[cv]|(?:www\.)?google(?:\.com?)?\.[a-z]{2,3}\/amp)\/(?:s\/)?([^#]+).*/is;
/** In m.example.com and en.m.example.org, but not in amp.dev or m.co.uk. */
const MOBILE_LABEL = /(?<=^|\.)(?:amp|m|mobile|wap|3g)\.(?!(?:com?|org|net)\.[a-z]{2}$)(?=[^.]+\.)/;
/** /amp/story and /story/amp, but not where "amp" is what the page is about, as in /tag/amp. */
const AMP_STEP = /(?<!\/(?:tags?|topics?|category|wiki|r))(?:\/amp(?=\/.)|(?<=[^/])\/amp(?:\.html|\/)?$)/;
/** /story.amp, /story.amp.html and /story_amp.html. */
const AMP_ENDING = /\.amp(?=(?:\.html?)?\/?$)|_amp(?=\.html?$)/;
/** Only before a long number or a slug, since /m/12 may be anything. */
const MOBILE_STEP = /^\/(?:m|wap)(?=\/.*(?:\d{4}|-[a-z]+-))/;
/** Their paths are names that people chose. */
const CODE_HOST = /^git(?:hub|lab)\.com$/i;
const MOBILE_PAIR = /^(?:_?amp(?:=(?:1|true)?)?|(?:output(?:type)?|format|view)=amp|amp_\w+=.*|usqp=.*)$/i;
/** Blogger's switch. Beside other parameters, `m` is more often a module or a menu. */
const ONLY_MOBILE_SWITCH = /^m=[01]$/;

const fullPath = (path: string): string =>
  path.replace(AMP_STEP, '').replace(AMP_ENDING, '').replace(MOBILE_STEP, '');

const isIncidental = (pair: string): boolean => pair === '' || isTracking(pair) || MOBILE_PAIR.test(pair);

/**
 * What two links to one article have in common: no scheme, `www.`, closing slash or tracking parameter, and nothing
 * that asks for the AMP or mobile page. `past_key` is made from it, so a change here needs a migration.
 */
export function linkKey(url: string): string {
  const [, host = '', given = '', query = '', fragment = ''] =
    PARTS.exec(url.replace(AMP_CACHE, 'https://$1')) ?? [];
  const path = CODE_HOST.test(host) ? given : fullPath(given);
  const pairs = query ? query.split('&').filter((pair) => !isIncidental(pair)) : [];
  const kept = pairs.sort().join('&').replace(ONLY_MOBILE_SWITCH, '');
  return (
    host.toLowerCase().replace(MOBILE_LABEL, '') +
    (path.endsWith('/') ? path.slice(0, -1) : path) +
    (kept ? `?${kept}` : '') +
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
