import { html } from 'hono/html';
import { CONDITIONS, type SourceStatus } from '../../health/source-status.js';
import type { HistoryResult, StatusResult, TopicInfo } from '../../health/status.js';
import type { StoreEvent } from '../../items/event.js';
import { groupBy } from '../../util/collections.js';
import { describeProblem } from '../../util/errors.js';
import { shorten } from '../../util/text.js';
import { button, dot, type Html, layout, sourceTable, tableOf, topicPath, type Viewer, when } from './parts.js';

const LATEST_ITEMS = 50;

const severity = ({ enabled, condition }: SourceStatus): number =>
  enabled ? CONDITIONS.indexOf(condition) : CONDITIONS.length;

const worstFirst = (a: SourceStatus, b: SourceStatus): number =>
  severity(a) - severity(b) ||
  b.consecutive_failures - a.consecutive_failures ||
  b.warnings.length - a.warnings.length;

export const anchorOf = (topicId: string): string => `topic-${encodeURIComponent(topicId)}`;

function topicSection(topic: TopicInfo, sources: SourceStatus[], viewer: Viewer): Html {
  const { words } = viewer;
  const totals = CONDITIONS.toReversed().flatMap((condition) => {
    const count = sources.filter((source) => source.enabled && source.condition === condition).length;
    return count > 0 ? dot(condition, `${count} ${words.conditions[condition]}`) : [];
  });
  return html`<section id="${anchorOf(topic.topic_id)}">
<header><h2><bdi>${topic.name}</bdi></h2><p class="totals">${totals}</p>
${button(`${topicPath(topic.topic_id)}/refresh`, words.refreshAll, topic.name, viewer)}</header>
${sources.length > 0 ? sourceTable(sources.toSorted(worstFirst), viewer) : html`<p class="soft">${words.nothingYet}</p>`}</section>`;
}

export function overviewPage({ topics, sources, disabled, problems }: StatusResult, viewer: Viewer): Html {
  const { words } = viewer;
  const byTopic = groupBy([...sources, ...disabled], ({ topic_id }) => topic_id);
  const own = ({ topic_id }: TopicInfo): SourceStatus[] => byTopic.get(topic_id) ?? [];
  // With many sources the later topics are far down, so each gets a link with its worst condition.
  const links = topics.map((topic) => {
    const worst =
      CONDITIONS.find((it) => own(topic).some((source) => source.enabled && source.condition === it)) ?? 'pending';
    return html`<a href="#${anchorOf(topic.topic_id)}" title="${words.conditions[worst]}">${dot(worst, shorten(topic.name, 20))}</a>`;
  });
  const problemList = problems.map((problem) => html`<p class="cause">${describeProblem(problem)}</p>`);
  const content = html`${topics.length > 1 && html`<nav>${links}</nav>`}
${problems.length > 0 && html`<section><h2>${words.problems}</h2>${problemList}</section>`}
${topics.length === 0 && html`<section><p>${words.noTopics}</p></section>`}
${topics.map((topic) => topicSection(topic, own(topic), viewer))}`;
  return layout(viewer, words.title, content);
}

function attemptRows(attempt: HistoryResult['attempts'][number], viewer: Viewer): Html {
  const { words } = viewer;
  const { outcome, status_before: before, status_after: after } = attempt;
  const color = outcome === 'failed' ? 'error' : outcome === 'offline' ? 'offline' : 'ok';
  return html`<tbody><tr><td>${when(attempt.started_at, viewer)}</td><td>${dot(color, words.outcomes[outcome])}</td>
<td class="number" data-label="${words.duration}">${attempt.duration_ms} ms</td>
<td data-label="${words.added}">${attempt.new_items}</td><td data-label="${words.updated}">${attempt.updated_items}</td>
<td>${before !== after && html`<strong>${words.conditions[before]} → ${words.conditions[after]}</strong> `}${attempt.error}</td></tr></tbody>`;
}

/** `url` is an http(s) link or empty, as the store keeps no other kind. */
function itemLine({ title, url, description, published_at }: StoreEvent, viewer: Viewer): Html {
  return html`<li>${url ? html`<a href="${url}" rel="noreferrer"><bdi>${title}</bdi></a>` : html`<bdi>${title}</bdi>`}
${published_at && html`<small>${when(published_at, viewer)}</small>`}<p class="soft">${shorten(description, 200)}</p></li>`;
}

export function sourcePage({ source, attempts }: HistoryResult, events: StoreEvent[], viewer: Viewer): Html {
  const { words } = viewer;
  const nothing = html`<p class="soft">${words.nothingYet}</p>`;
  const headings = [words.time, words.outcome, words.duration, words.added, words.updated, words.status];
  const content = html`<section><h2><bdi>${source.name}</bdi></h2>
<p class="soft">${source.topic_id}/${source.source_id} · ${source.url ?? source.type}</p>${sourceTable([source], viewer)}</section>
<section><h2>${words.history}</h2>${
    attempts.length > 0
      ? tableOf(
          headings,
          attempts.map((it) => attemptRows(it, viewer)),
        )
      : nothing
  }</section>
<section><h2>${words.latestItems}</h2>${events.length > 0 ? html`<ol>${events.slice(0, LATEST_ITEMS).map((it) => itemLine(it, viewer))}</ol>` : nothing}</section>`;
  return layout(viewer, source.name, content);
}
