import { sep } from 'node:path';
import { html } from 'hono/html';
import type { SourceStatus } from '../../health/source-status.js';
import { STANDINGS } from '../../health/source-status.js';
import type { StatusResult, TopicInfo } from '../../health/status.js';
import { groupBy } from '../../util/collections.js';
import { normalize, shorten } from '../../util/text.js';
import { controlId, fieldsOf, folded, form, problemList, soft } from './controls.js';
import { deliveryList } from './delivery-list.js';
import type { Page } from './layout.js';
import { selectorFields } from './selector-fields.js';
import { dot, isKept, placeOf, sourceTable } from './source-table.js';
import { STANDING_WORDS } from './source-words.js';
import type { Html, Viewer } from './viewer.js';
import { here, topicPath } from './viewer.js';

const anchorOf = (topic: TopicInfo): string => `topic-${encodeURIComponent(topic.topic_id)}`;

function addForms(topics: TopicInfo[], viewer: Viewer): Html {
  const { say, link } = viewer;
  const topic = { value: topics[0]?.topic_id ?? 'news', list: 'topics' };
  const [field, opmlField] = [fieldsOf(viewer, '/sources'), fieldsOf(viewer, '/opml')];
  const fields = html`${field('topic', say('主题', 'Topic'), topic)}
${field('url', say('订阅源或网站的地址', 'Address of a feed or a site'), { placeholder: 'https://' })}
${field('name', say('名称（可选）', 'Name (optional)'), { optional: true })}
${selectorFields(viewer, '/sources')}`;
  return html`<datalist id="topics">${topics.map(({ topic_id }) => html`<option value="${topic_id}">`)}</datalist>
${form(viewer, '/sources', { label: say('添加源', 'Add source') }, fields)}
<form method="post" enctype="multipart/form-data" action="${link('/opml', { focus: controlId('/opml') })}">
${opmlField('topic', say('导入到主题', 'Import into topic'), topic)}
<label>${say('OPML 文件', 'OPML file')}<input type="file" name="file" required></label>
<button id="${controlId('/opml')}">${say('导入', 'Import')}</button></form>`;
}

function finder(all: SourceStatus[], viewer: Viewer): Html {
  const { say, lang, query } = viewer;
  const filter = (show: string | undefined, label: Html | string): Html =>
    html`<a href="${here(viewer, { show })}" aria-current="${String(show === (query.show || undefined))}">${label}</a>`;
  const counts = STANDINGS.flatMap((standing) => {
    const count = all.filter((source) => source.standing === standing).length;
    return count > 0 ? filter(standing, dot(standing, `${count} ${STANDING_WORDS[standing][lang]}`)) : [];
  });
  const warned = all.filter((source) => source.enabled && source.warnings.length > 0).length;
  return html`<header><nav class="totals">${filter(undefined, say(`全部 ${all.length}`, `All ${all.length}`))}${counts}
${warned > 0 && filter('warned', say(`⚠ ${warned} 有警告`, `⚠ ${warned} with a warning`))}</nav>
<form role="search" action="/"><input type="hidden" name="lang" value="${lang}"><input type="hidden" name="show" value="${query.show}">
<input type="search" id="q" name="q" value="${query.q}" aria-label="${say('按名称查找源', 'Find a source by name')}" placeholder="${say('源的名称', 'Name of a source')}">
<button>${say('查找', 'Find')}</button></form></header>`;
}

function isWanted(source: SourceStatus, viewer: Viewer): boolean {
  const { show, q } = viewer.query;
  const isOfKind =
    !show || show === source.standing || (show === 'warned' && source.enabled && source.warnings.length > 0);
  const isNamed = !q || normalize(`${source.name} ${source.source_id} ${source.url ?? ''}`).includes(normalize(q));
  return (isOfKind && isNamed) || isKept(source, viewer);
}

function topicSection(topic: TopicInfo, content: Html, viewer: Viewer): Html {
  const { say, link } = viewer;
  return html`<section id="${anchorOf(topic)}"><header><h2><bdi>${topic.name}</bdi></h2>
<a href="${link(topicPath(topic.topic_id))}">${say('阅读今日简报', "Read today's digest")}</a>
${form(viewer, topicPath(topic.topic_id, 'refresh'), { label: say('全部刷新', 'Refresh all'), subject: topic.name })}</header>${content}</section>`;
}

function topicSections({ topics, problems }: StatusResult, shown: SourceStatus[], viewer: Viewer): Html {
  const { say, query } = viewer;
  const inOrder = shown
    .map((source) => ({ source, place: placeOf(source, viewer) }))
    .sort((a, b) => a.place - b.place);
  const byTopic = groupBy(
    inOrder.map(({ source }) => source),
    (source) => source.topic_id,
  );
  const contentOf = ({ topic_id }: TopicInfo): Html => {
    const sources = byTopic.get(topic_id);
    if (sources) return sourceTable(sources, viewer);
    return problems.some(({ file }) => file.includes(['', 'topics', topic_id, ''].join(sep)))
      ? html`<p class="cause">${say('无法读取它的源，因此不会拉取。请见上方的“配置问题”。', 'Its sources cannot be read, so none is fetched. See "Configuration problems" above.')}</p>`
      : soft(say('还没有源。', 'It has no sources yet.'));
  };
  const listed = topics.filter(({ topic_id }) => byTopic.has(topic_id) || !(query.show || query.q));
  // With many sources the later topics are far down, so each gets a link with its worst standing.
  const links = listed.map(
    (it) =>
      html`<a href="#${anchorOf(it)}">${dot(byTopic.get(it.topic_id)?.[0]?.standing ?? 'pending', shorten(it.name, 20))}</a>`,
  );
  return html`${listed.length > 1 && html`<nav>${links}</nav>`}
${listed.length === 0 && html`<section>${soft(say('没有符合条件的源。', 'No source matches.'))}</section>`}
${listed.map((topic) => topicSection(topic, contentOf(topic), viewer))}`;
}

export function overviewPage(status: StatusResult, dataRoot: string, viewer: Viewer): Page {
  const { say } = viewer;
  const { topics, problems, notify, embeddings } = status;
  const all = [...status.sources, ...status.disabled];
  const isAdding = all.length === 0 || ['/sources', '/opml'].includes(viewer.press?.form ?? '');
  const failingTargets = notify
    .filter(({ last_error }) => last_error !== null)
    .map(
      ({ target, format, last_error }) =>
        html`<section><p class="cause">${say(`通知目标 ${target}（${format}）发送失败：`, `Target ${target} (${format}) of "notify" is failing: `)}${last_error}</p></section>`,
    );
  const failingModel =
    embeddings?.last_error &&
    html`<section><p class="cause">${say('部分条目没有向量，只按措辞比较：', 'Some items have no vector, and are compared by their words. ')}${embeddings.last_error}</p></section>`;
  const forms = html`<p class="soft">${say('数据目录：', 'Data root: ')}<code>${dataRoot}</code></p>${addForms(topics, viewer)}`;
  const content = html`${all.length > 0 && finder(all, viewer)}${problemList(problems, viewer)}${failingTargets}${failingModel}${deliveryList(status.deliveries, viewer)}
<section>${folded(say('添加源', 'Add sources'), isAdding, forms)}</section>
${
  topics.length > 0 &&
  topicSections(
    status,
    all.filter((source) => isWanted(source, viewer)),
    viewer,
  )
}`;
  return { title: say('源状态', 'Source status'), content, live: true };
}
