import type { Store } from '../../store/api.js';
import { checked } from '../../store/arguments.js';
import { addRuleRequest } from '../../store/operations/rules.js';
import { flag, wholeNumber } from '../../util/typed.js';
import { PAGE_SIZE, pastDigest, pastDigests, todaysDigest } from './digest-pages.js';
import { good } from './notices.js';
import type { PageRouter, Visit } from './router.js';
import { ruleList, searchResults, threadList, timeline, topicPage } from './topic-pages.js';
import type { Html, Viewer } from './viewer.js';

const TOPIC = '/topics/:topic';

const pageOf = ({ query }: Viewer): { offset: number; limit: number } => ({
  offset: checked(wholeNumber(0, 1_000_000), query.offset ?? 0, 'offset'),
  limit: PAGE_SIZE,
});

export function addReadingPages(router: PageRouter, store: Store): void {
  function showInTopic(
    path: string,
    contentOf: (visit: Visit, page: { offset: number; limit: number }) => Promise<Html>,
  ): void {
    router.show(TOPIC + path, async (visit) => {
      const content = await contentOf(visit, pageOf(visit.viewer));
      const topic = (await store.topics()).topics.find(({ topic_id }) => topic_id === visit.topic);
      return topicPage(topic ?? { topic_id: visit.topic, name: visit.topic }, content, visit.viewer);
    });
  }
  async function search({ topic, viewer }: Visit): Promise<Html> {
    const [words, page] = [viewer.query.q?.trim(), pageOf(viewer)];
    const meaning = checked(flag, viewer.query.meaning ?? false, 'meaning');
    return searchResults(
      words ? await store.search(words, { topic: topic || undefined, meaning, ...page }) : null,
      page.offset,
      viewer,
    );
  }

  showInTopic('', async ({ topic, viewer }, page) => {
    const names = new Map((await store.status(topic)).sources.map(({ source_id, name }) => [source_id, name]));
    return todaysDigest(await store.digests.rank(topic, page), names, page.offset, viewer);
  });
  showInTopic('/digests', async ({ topic, viewer }, page) =>
    pastDigests(await store.digests.list(topic, page), page.offset, viewer),
  );
  showInTopic('/digests/:id', async ({ topic, id, viewer }) =>
    pastDigest(await store.digests.show(topic, id), viewer),
  );
  showInTopic('/rules', async ({ topic, viewer }) => ruleList(await store.rules.list(topic), viewer));
  showInTopic('/threads', async ({ topic, viewer }) => threadList(await store.threads.list(topic), viewer));
  showInTopic('/threads/:id', async ({ topic, id, viewer }, page) =>
    timeline(await store.threads.show(topic, id, page), page.offset, viewer),
  );
  showInTopic('/search', search);
  router.show('/search', async (visit) => ({
    title: visit.viewer.say('搜索条目', 'Search items'),
    content: await search(visit),
  }));
}

export function addReadingButtons(router: PageRouter, store: Store): void {
  router.press(`${TOPIC}/digests`, async ({ topic, fields, viewer }) => {
    const { recorded } = await store.digests.record(topic, fields.event_ids?.split(' ') ?? []);
    return good(viewer.say(`已把 ${recorded} 条记为一期简报。`, `Recorded as a digest. Entries: ${recorded}.`));
  });
  router.press(`${TOPIC}/rules`, async ({ topic, fields, viewer }) => {
    const { match, ...options } = checked(addRuleRequest, fields);
    const { matches, titles, warnings } = await store.rules.add(topic, match, options);
    const lead = viewer.say(
      `已添加${options.action === 'boost' ? '加权' : '屏蔽'}规则，命中今天的 ${matches} 条。`,
      `The ${options.action} rule was added. It hits ${matches} of today's items.`,
    );
    return {
      tone: matches === 0 || warnings.length > 0 ? 'warning' : 'good',
      lines: [lead, ...warnings, ...titles.slice(0, 3)],
    };
  });
  router.press(`${TOPIC}/rules/:id/remove`, async ({ topic, id, viewer }) => {
    await store.rules.remove(topic, id);
    return good(viewer.say('已删除规则。', 'The rule was removed.'));
  });
  router.press(`${TOPIC}/threads`, async ({ topic, fields, viewer }) => {
    const { name } = (await store.threads.add(topic, fields.name ?? '')).thread;
    return good(viewer.say(`已开始追踪 ${name}。`, `${name} is followed now.`));
  });
  router.press(`${TOPIC}/threads/:id/remove`, async ({ topic, id, viewer }) => {
    await store.threads.remove(topic, id);
    return good(viewer.say('已停止追踪。', 'It is no longer followed.'));
  });
}
