import { html } from 'hono/html';
import type { AlsoIn } from '../../digests/types.js';
import type { StoreEvent } from '../../items/event.js';
import { shorten } from '../../util/text.js';
import { soft, when } from './controls.js';
import type { Html, Viewer } from './viewer.js';

type Listed = StoreEvent & { also_in?: AlsoIn[] };

/** `url` is an http(s) link or empty, as the store keeps no other kind. */
const headline = ({ title, url }: Pick<StoreEvent, 'title' | 'url'>): Html =>
  url ? html`<a href="${url}" rel="noreferrer"><bdi>${title}</bdi></a>` : html`<bdi>${title}</bdi>`;

interface ListOptions<T> {
  /** How many items come before these. */
  offset?: number;
  /** What to put under an item. */
  more?: (event: T) => Html;
  /** Sources' names, by their ids. */
  names?: Map<string, string>;
}

export function itemList<T extends Listed>(
  events: T[],
  whenEmpty: string,
  viewer: Viewer,
  { offset = 0, more, names }: ListOptions<T> = {},
): Html {
  const alsoIn = (other: AlsoIn): Html =>
    html`<p class="also">${viewer.say('另见', 'Also in')} <bdi>${names?.get(other.source_id) ?? other.source_id}</bdi>: ${headline(other)}</p>`;
  const line = (event: T): Html => html`<li><h3>${headline(event)}</h3>
<small><bdi>${event.source_name}</bdi> · ${when(event.published_at ?? event.first_seen_at, viewer)}</small>
<p>${shorten(event.description, 200)}</p>${event.also_in?.map(alsoIn)}${more?.(event)}</li>`;
  return events.length > 0 ? html`<ol start="${offset + 1}">${events.map(line)}</ol>` : soft(whenEmpty);
}
