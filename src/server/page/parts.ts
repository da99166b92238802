// The pieces that both pages are made of. `html` escapes every value that is put into it.
import { html, raw } from 'hono/html';
import type { SourceStatus } from '../../health/source-status.js';
import { PUSHED_TYPE } from '../../sources/state.js';
import type { Language } from '../../util/language.js';
import { DAY, HOUR, MINUTE, SECOND } from '../../util/time.js';
import { STYLE } from './style.js';
import type { Words } from './words.js';

export type Html = ReturnType<typeof html>;

/** Who is looking, and at which page. */
export interface Viewer {
  lang: Language;
  words: Words;
  now: number;
  relativeTime: Intl.RelativeTimeFormat;
  page: 'overview' | 'source';
}

const UNITS = [
  ['day', DAY, 2 * DAY],
  ['hour', HOUR, 90 * MINUTE],
  ['minute', MINUTE, MINUTE],
  ['second', SECOND, 0],
] as const;

export const topicPath = (topicId: string): string => `/topics/${encodeURIComponent(topicId)}`;
export const sourcePath = (source: Pick<SourceStatus, 'topic_id' | 'source_id'>): string =>
  `${topicPath(source.topic_id)}/sources/${encodeURIComponent(source.source_id)}`;

export function layout({ lang, words }: Viewer, title: string, content: Html): Html {
  const other = lang === 'en' ? 'zh-CN' : 'en';
  return html`<!doctype html>
<html lang="${lang}"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · skrya-store</title><style>${raw(STYLE)}</style></head>
<body><header><h1><a href="/?lang=${lang}">skrya-store · ${words.title}</a></h1>
<a href="?lang=${other}" lang="${other}">${words.otherLanguage}</a></header>
<main>${content}</main></body></html>`;
}

export function when(time: string, { now, relativeTime }: Viewer): Html {
  const distance = Date.parse(time) - now;
  const [unit, length] = UNITS.find(([, , from]) => Math.abs(distance) >= from) ?? UNITS[3];
  return html`<time datetime="${time}" title="${time}">${relativeTime.format(Math.round(distance / length), unit)}</time>`;
}

export const dot = (condition: keyof Words['conditions'], label: string): Html =>
  html`<span class="condition ${condition}">${label}</span>`;

export const button = (path: string, label: string, subject: string, { lang, page }: Viewer): Html =>
  html`<form method="post" action="${path}?lang=${lang}&amp;from=${page}"><button aria-label="${label}: ${subject}">${label}</button></form>`;

/** Failures are taller as well as red, so the strip reads without colour. */
function strip({ recent }: SourceStatus, words: Words): Html {
  const marks = [...recent].map((mark) => (mark === '+' ? '<i></i>' : '<b></b>'));
  const label = words.strip(recent.replaceAll('+', '').length, recent.length);
  return html`<span class="strip" role="img" aria-label="${label}" title="${label}">${raw(marks.join(''))}</span>`;
}

function notesOn(source: SourceStatus, words: Words): Html[] {
  const { last_error, advice, offline_reason, consecutive_failures: failures } = source;
  return [
    offline_reason && html`<p class="warning">${words.offline} ${offline_reason}</p>`,
    last_error &&
      html`<p><span class="cause">${last_error}</span> <small>(${words.failures(failures)})</small></p>`,
    advice && html`<p class="soft">${advice}</p>`,
    source.status === 'degraded' && failures === 0 && html`<p class="soft">${words.recovering}</p>`,
    ...source.warnings.map(({ message }) => html`<p class="warning">⚠ ${message}</p>`),
  ].flatMap((note) => note || []);
}

function nextAttempt({ enabled, type, next_fetch_at }: SourceStatus, viewer: Viewer): Html | string {
  if (!enabled) return '–';
  if (type === PUSHED_TYPE) return viewer.words.whenPushed;
  return next_fetch_at && Date.parse(next_fetch_at) > viewer.now ? when(next_fetch_at, viewer) : viewer.words.now;
}

/** A paused source is not fetched even by force, so it gets only the button that lifts the pause. */
function actionsFor(source: SourceStatus, viewer: Viewer): Html[] {
  const action = (name: 'refresh' | 'reset'): Html =>
    button(`${sourcePath(source)}/${name}`, viewer.words[name], source.name, viewer);
  if (!source.enabled) return [];
  return [
    ...(source.status !== 'ok' || source.consecutive_failures > 0 ? [action('reset')] : []),
    ...(source.status !== 'error' && source.type !== PUSHED_TYPE ? [action('refresh')] : []),
  ];
}

function sourceRows(source: SourceStatus, viewer: Viewer): Html {
  const { words } = viewer;
  const condition = source.enabled ? source.condition : 'disabled';
  const notes = source.enabled ? notesOn(source, words) : [];
  return html`<tbody><tr>
<td>${dot(condition, words.conditions[condition])}</td>
<td class="name"><a href="${sourcePath(source)}?lang=${viewer.lang}"><bdi>${source.name}</bdi></a></td>
<td>${strip(source, words)}</td>
<td data-label="${words.lastSuccess}">${source.last_success_at ? when(source.last_success_at, viewer) : words.never}</td>
<td data-label="${words.nextAttempt}">${nextAttempt(source, viewer)}</td>
<td class="number" data-label="${words.generation}">${source.generation}</td>
<td class="number" data-label="${words.items}">${source.item_count}</td>
<td><div class="actions">${actionsFor(source, viewer)}</div></td>
</tr>${notes.length > 0 && html`<tr class="notes"><td></td><td colspan="7">${notes}</td></tr>`}</tbody>`;
}

export const tableOf = (headings: string[], rows: Html[]): Html =>
  html`<table><thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>${rows}</table>`;

export function sourceTable(sources: SourceStatus[], viewer: Viewer): Html {
  const { status, source, recent, lastSuccess, nextAttempt, generation, items, actions } = viewer.words;
  return tableOf(
    [status, source, recent, lastSuccess, nextAttempt, generation, items, actions],
    sources.map((it) => sourceRows(it, viewer)),
  );
}
