import { setTimeout as sleep } from 'node:timers/promises';
import type { SourceStatus } from '../../health/source-status.js';
import type { Store } from '../../store/api.js';
import type { SourceEditResult } from '../../subscriptions/edit.js';
import { StoreError } from '../../util/errors.js';
import { good, howToAllow, passNotice, resultNotice, standingNotice } from './notices.js';
import { overviewPage } from './overview-page.js';
import type { Notice } from './presses.js';
import type { PageRouter, Submission, Visit } from './router.js';
import { typedSelectors } from './selector-fields.js';
import { removalPage, sourcePage } from './source-page.js';
import type { Viewer } from './viewer.js';

const SOURCE = '/topics/:topic/sources/:id';
const SHOWN_ATTEMPTS = 30;
const SHOWN_ITEMS = 50;
const SHOWN_SKIPS = 5;
const LOOK_EVERY_MS = 500;

const statusOf = async (store: Store, { topic, id, viewer }: Visit): Promise<SourceStatus> =>
  (await store.sources.history(topic, id, { lang: viewer.lang, limit: 1 })).source;

/** An edit proves nothing, so the source is fetched: by us or, if it got there first, by the scheduler. */
async function fetchAfter(store: Store, lead: string, edit: SourceEditResult, viewer: Viewer): Promise<Notice> {
  const { topic_id: topic, source_id: id } = edit;
  const refresh = () => store.refresh({ topics: [topic], source: id });
  while ((await refresh()).results[0]?.reason === 'leased') await sleep(LOOK_EVERY_MS);
  const notice = standingNotice(lead, await statusOf(store, { topic, id, viewer }), viewer);
  return edit.warnings.length === 0 ? notice : { tone: 'warning', lines: [...notice.lines, ...edit.warnings] };
}

async function importOpml(store: Store, { fields, file, viewer }: Submission): Promise<Notice> {
  const bytes = new Uint8Array((await file?.arrayBuffer()) ?? []);
  const { added, skipped } = await store.opml.import(fields.topic ?? '', bytes, { untrusted: true });
  const reasons = skipped.slice(0, SHOWN_SKIPS).map(({ url, reason }) => `${url}: ${reason}`);
  const counts = viewer.say(
    `已导入 ${added.length} 个源，跳过 ${skipped.length} 个。新的源即将拉取。`,
    `Imported: ${added.length}. Skipped: ${skipped.length}. New sources are fetched next.`,
  );
  return {
    tone: skipped.length > 0 ? 'warning' : 'good',
    lines: [counts, ...reasons, ...howToAllow(reasons.join(), viewer)],
  };
}

export function addSourcePages(router: PageRouter, store: Store): void {
  router.show('/', async ({ viewer }) =>
    overviewPage(await store.status(undefined, { lang: viewer.lang }), store.dataRoot, viewer),
  );
  router.show(SOURCE, async ({ topic, id, viewer }) => {
    const history = await store.sources.history(topic, id, { lang: viewer.lang, limit: SHOWN_ATTEMPTS });
    const { events } = await store.search(undefined, { topic, source: id, limit: SHOWN_ITEMS });
    const problems = history.source.standing === 'invalid' ? (await store.status(topic)).problems : [];
    return sourcePage(
      history,
      events,
      problems.filter(({ source }) => source === id),
      viewer,
    );
  });
  router.show(`${SOURCE}/remove`, async (visit) => removalPage(await statusOf(store, visit), visit.viewer));
}

export function addFetchButtons(router: PageRouter, store: Store): void {
  router.press('/topics/:topic/refresh', async ({ topic, viewer, press }) => {
    const onProgress = (progress: { done: number; total: number }): void => {
      press.progress = progress;
    };
    return passNotice(await store.refresh({ topics: [topic], force: true, onProgress }), viewer);
  });
  router.press(`${SOURCE}/refresh`, async (visit) => {
    const { topic, id, viewer } = visit;
    const [result] = (await store.refresh({ topics: [topic], source: id, force: true })).results;
    const source = await statusOf(store, visit);
    return result
      ? resultNotice(source.name, result, viewer)
      : standingNotice(viewer.say('没有拉取。', 'It was not fetched.'), source, viewer);
  });
  router.press(`${SOURCE}/reset`, async ({ topic, id, viewer }) =>
    fetchAfter(store, viewer.say('已重置。', 'It was reset.'), await store.sources.reset(topic, id), viewer),
  );
}

export function addEditButtons(router: PageRouter, store: Store): void {
  const { sources } = store;
  async function replace({ topic, id, fields, viewer }: Submission, url: string): Promise<Notice> {
    const edit = await sources.replace(topic, id, url, { ...typedSelectors(fields), untrusted: true });
    return fetchAfter(store, viewer.say('已更换地址。', 'Its address was changed.'), edit, viewer);
  }
  router.press('/opml', (submission) => importOpml(store, submission));
  router.press('/sources', async ({ fields: { topic = '', url = '', name, ...typed }, viewer }) =>
    fetchAfter(
      store,
      viewer.say('已添加。', 'It was added.'),
      await sources.add(topic, url, { name, ...typedSelectors(typed), untrusted: true }),
      viewer,
    ),
  );
  router.press(`${SOURCE}/address`, (submission) => replace(submission, submission.fields.url ?? ''));
  router.press(`${SOURCE}/move`, async (submission) => {
    const { moved_to } = await statusOf(store, submission);
    if (moved_to === null) throw new StoreError('not_found', 'It has no new address any more.');
    return replace(submission, moved_to);
  });
  router.press(`${SOURCE}/rename`, async ({ topic, id, fields: { name = '' }, viewer }) => {
    await sources.update(topic, id, { name });
    return good(viewer.say(`已重命名为 ${name}。`, `It was renamed to ${name}.`));
  });
  router.press(`${SOURCE}/enable`, async ({ topic, id, viewer }) =>
    fetchAfter(store, viewer.say('已启用。', 'It was enabled.'), await sources.enable(topic, id), viewer),
  );
  router.press(`${SOURCE}/disable`, async ({ topic, id, viewer }) => {
    await sources.disable(topic, id);
    return good(
      viewer.say('已关闭。在重新启用之前不会拉取。', 'It was disabled, and is not fetched until you enable it.'),
    );
  });
  router.press(`${SOURCE}/remove`, async (visit) => {
    const { name } = await statusOf(store, visit);
    await sources.remove(visit.topic, visit.id);
    return good(visit.viewer.say(`已移除 ${name}。`, `${name} was removed.`));
  });
}
