// A topic's frame, its rules and its threads, and the search of items.
import { html } from 'hono/html';
import type { RulesResult } from '../../digests/rules/edit-rules.js';
import type { TopicInfo } from '../../health/status.js';
import type { SearchResult } from '../../items/search.js';
import type { ThreadsResult } from '../../threads/edit-threads.js';
import type { TimelineResult } from '../../threads/timeline.js';
import { fieldsOf, form, pager, problemList, soft } from './controls.js';
import { PAGE_SIZE, ruleForm } from './digest-pages.js';
import { itemList } from './item-list.js';
import type { Page } from './layout.js';
import type { Html, Viewer } from './viewer.js';
import { topicPath } from './viewer.js';

export function topicPage(
  { topic_id, name }: Pick<TopicInfo, 'topic_id' | 'name'>,
  content: Html,
  viewer: Viewer,
): Page {
  const { say, link } = viewer;
  const tab = (label: string, ...rest: string[]): Html => {
    const path = topicPath(topic_id, ...rest);
    return html`<a href="${link(path)}" aria-current="${String(path === viewer.path)}">${label}</a>`;
  };
  const tabs = [
    tab(say('今日', 'Today')),
    tab(say('往期', 'Past digests'), 'digests'),
    tab(say('追踪', 'Threads'), 'threads'),
    tab(say('规则', 'Rules'), 'rules'),
    tab(say('搜索', 'Search'), 'search'),
  ];
  return {
    title: name,
    content: html`<div class="reading"><header><h2><bdi>${name}</bdi></h2><nav class="totals">${tabs}</nav></header>${content}</div>`,
  };
}

const removeButton = (path: string, subject: string, viewer: Viewer): Html =>
  form(viewer, path, { label: viewer.say('删除', 'Remove'), subject });

export function ruleList({ topic_id, rules, problems }: RulesResult, viewer: Viewer): Html {
  const { say } = viewer;
  const lines = rules.map(({ id, match, action, factor, unless, sources, until, expired, note }) => {
    const limits = [
      unless && `${say('除非', 'unless')} ${unless}`,
      sources && `${say('仅限', 'only in')} ${sources.join(', ')}`,
      until && `${expired ? say('已过期', 'ended') : say('有效至', 'until')} ${until}`,
      note,
    ];
    return html`<li><header><p><strong>${action === 'mute' ? say('屏蔽', 'Mute') : `${say('加权', 'Boost')} ×${factor}`}</strong> <bdi>${match}</bdi>
<small>${[id, ...limits].filter(Boolean).join(' · ')}</small></p>${removeButton(topicPath(topic_id, 'rules', id, 'remove'), match, viewer)}</header></li>`;
  });
  return html`${problemList(problems, viewer)}<section><h2>${say('规则', 'Rules')}</h2>${ruleForm(topic_id, '', viewer)}
${rules.length > 0 ? html`<ul>${lines}</ul>` : soft(say('还没有规则。', 'There are no rules yet.'))}</section>`;
}

export function threadList({ topic_id, threads, problems }: ThreadsResult, viewer: Viewer): Html {
  const { say, link } = viewer;
  const path = topicPath(topic_id, 'threads');
  const field = fieldsOf(viewer, path)(
    'name',
    say('事件的名称（条目中出现的词组）', 'A phrase that its items have'),
  );
  const lines = threads.map(
    ({ id, name }) => html`<li><header><a href="${link(topicPath(topic_id, 'threads', id))}"><bdi>${name}</bdi></a>
${removeButton(topicPath(topic_id, 'threads', id, 'remove'), name, viewer)}</header></li>`,
  );
  return html`${problemList(problems, viewer)}<section><h2>${say('追踪的事件', 'Threads')}</h2>${form(viewer, path, { label: say('追踪', 'Follow') }, field)}
${threads.length > 0 ? html`<ul>${lines}</ul>` : soft(say('还没有追踪任何事件。', 'No story is followed yet.'))}</section>`;
}

export const timeline = ({ thread, events, total }: TimelineResult, offset: number, viewer: Viewer): Html =>
  html`<section><h2><bdi>${thread.name}</bdi></h2>${itemList(events, viewer.say('还没有相关条目。', 'No item belongs to it yet.'), viewer, { offset })}
${pager(viewer, offset, PAGE_SIZE, offset + events.length < total)}</section>`;

/** `found` is `null` before there are words. */
export function searchResults(found: SearchResult | null, offset: number, viewer: Viewer): Html {
  const { say, lang, path, query } = viewer;
  return html`<section class="reading"><form role="search" action="${path}"><input type="hidden" name="lang" value="${lang}">
<label>${say('搜索条目', 'Search items')}<input type="search" name="q" value="${query.q}" required></label><button>${say('搜索', 'Search')}</button>
<button name="meaning" value="true">${say('按语义搜索', 'Search by meaning')}</button></form>
${found?.warnings?.map((warning) => html`<p class="cause">${warning}</p>`)}
${found && [itemList(found.events, say('没有找到。', 'Nothing was found.'), viewer, { offset }), pager(viewer, offset, PAGE_SIZE, found.has_more)]}</section>`;
}
