import { html } from 'hono/html';
import type { DigestResult, DigestsResult } from '../../digests/history.js';
import { reasonsFor } from '../../digests/reasons.js';
import type { RankedEvent, RankResult } from '../../digests/types.js';
import { controlId, fieldsOf, folded, form, pager, problemList, soft, when } from './controls.js';
import { itemList } from './item-list.js';
import type { Html, Viewer } from './viewer.js';
import { here, topicPath } from './viewer.js';

export const PAGE_SIZE = 20;
const BOOST = 2;

/** Two forms, so that Enter does what the button beside it says. `place` tells the forms of one page apart. */
export function ruleForm(topicId: string, place: string, viewer: Viewer): Html {
  const { say, link } = viewer;
  const path = topicPath(topicId, 'rules');
  function formFor(action: 'mute' | 'boost', label: string, wordsLabel: string): Html {
    const own = `${place}-${action}`;
    const [id, field] = [controlId(path + own), fieldsOf(viewer, path + own)];
    return html`<form method="post" action="${link(path, { back: here(viewer), focus: id, place: own, keep: place })}">
${field('match', wordsLabel, { placeholder: say('比特币 OR 加密货币', 'bitcoin OR crypto') })}
${action === 'boost' && field('factor', say('加权倍数', 'Boost by'), { value: String(BOOST), optional: true })}
<button id="${id}" name="action" value="${action}">${label}</button></form>`;
  }
  return html`${formFor('mute', say('屏蔽', 'Mute'), say('屏蔽包含这些词的条目', 'Mute items with the words'))}
${formFor('boost', say('加权', 'Boost'), say('加权包含这些词的条目', 'Boost items with the words'))}`;
}

export function todaysDigest(
  ranking: RankResult,
  names: Map<string, string>,
  offset: number,
  viewer: Viewer,
): Html {
  const { say, lang, query } = viewer;
  const { topic_id, events, muted } = ranking;
  const more = (
    event: RankedEvent,
  ): Html => html`<p class="soft">${say('得分', 'Score')} ${event.score.toFixed(2)}: ${reasonsFor(event, lang).join(', ')}</p>
${folded(say('少看或多看这类内容', 'Less or more like this'), viewer.press !== undefined && query.keep === event.event_id, ruleForm(topic_id, event.event_id, viewer))}`;
  const shown = html`<input type="hidden" name="event_ids" value="${events.map((event) => event.event_id).join(' ')}">`;
  return html`${problemList(ranking.problems, viewer)}<section><header><h2>${say('今日简报', "Today's digest")}</h2>
${events.length > 0 && form(viewer, topicPath(topic_id, 'digests'), { label: say('标为已读', 'Mark as read') }, shown)}</header>
${muted > 0 && soft(say(`你的规则屏蔽了 ${muted} 条。`, `Muted by your rules: ${muted}.`))}
${itemList(events, say('目前没有可读的内容。', 'There is nothing to read now.'), viewer, { offset, more, names })}
${pager(viewer, offset, PAGE_SIZE, offset + events.length < ranking.total)}</section>
<section><h2>${say('屏蔽或加权', 'Mute or boost')}</h2>${ruleForm(topic_id, '', viewer)}</section>`;
}

export function pastDigests({ topic_id, digests, total }: DigestsResult, offset: number, viewer: Viewer): Html {
  const { say, link } = viewer;
  const lines = digests.map(
    ({
      id,
      recorded,
      recorded_at,
    }) => html`<li><a href="${link(topicPath(topic_id, 'digests', id))}">${when(recorded_at, viewer)}</a>
<small>${say(`${recorded} 条`, `entries: ${recorded}`)} · <bdi>${id}</bdi></small></li>`,
  );
  return html`<section><h2>${say('往期简报', 'Past digests')}</h2>
${total > 0 ? html`<ul>${lines}</ul>` : soft(say('还没有记录过简报。', 'No digest has been recorded yet.'))}
${pager(viewer, offset, PAGE_SIZE, offset + digests.length < total)}</section>`;
}

export const pastDigest = ({ id, recorded_at, events }: DigestResult, viewer: Viewer): Html =>
  html`<section><h2>${when(recorded_at, viewer)} · <bdi>${id}</bdi></h2>${itemList(events, viewer.say('这期简报是空的。', 'It was empty.'), viewer)}</section>`;
