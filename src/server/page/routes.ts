import { type Context, Hono } from 'hono';
import type { Store } from '../../api.js';
import { withoutDirectionMarks } from '../../util/text.js';
import { language } from '../../util/typed.js';
import { anchorOf, overviewPage, sourcePage } from './pages.js';
import { sourcePath, type Viewer } from './parts.js';
import { WORDS } from './words.js';

const SHOWN_ATTEMPTS = 30;

function viewerOf({ req }: Context, page: Viewer['page']): Viewer {
  const lang = language.safeParse(req.query('lang') ?? req.header('accept-language')).data ?? 'en';
  return {
    lang,
    words: WORDS[lang],
    now: Date.now(),
    relativeTime: new Intl.RelativeTimeFormat(lang, { style: 'short' }),
    page,
  };
}

/** After a button, back to the page that it was on. A reload then does not press it again. */
function goBack(context: Context, topic_id: string, source_id?: string): Response {
  const { lang } = viewerOf(context, 'overview');
  const toSource = source_id !== undefined && context.req.query('from') === 'source';
  return context.redirect(
    toSource ? `${sourcePath({ topic_id, source_id })}?lang=${lang}` : `/?lang=${lang}#${anchorOf(topic_id)}`,
    303,
  );
}

/** The status page. Its buttons are plain forms, so it needs no script. */
export function pageRoutes(store: Store): Hono {
  const pages = new Hono();
  pages.get('/favicon.ico', (context) => context.body(null, 204));

  pages.get('/', async (context) => {
    const viewer = viewerOf(context, 'overview');
    return context.html(
      withoutDirectionMarks(
        String(await overviewPage(await store.status(undefined, { lang: viewer.lang }), viewer)),
      ),
    );
  });

  pages.get('/topics/:topic/sources/:id', async (context) => {
    const { topic, id } = context.req.param();
    const viewer = viewerOf(context, 'source');
    const history = await store.sources.history(topic, id, { lang: viewer.lang, limit: SHOWN_ATTEMPTS });
    return context.html(
      withoutDirectionMarks(
        String(await sourcePage(history, (await store.events(topic, { source: id })).events, viewer)),
      ),
    );
  });

  pages.post('/topics/:topic/refresh', async (context) => {
    const { topic } = context.req.param();
    await store.refresh({ topics: [topic], force: true });
    return goBack(context, topic);
  });

  pages.post('/topics/:topic/sources/:id/:action{refresh|reset}', async (context) => {
    const { topic, id, action } = context.req.param();
    if (action === 'reset') await store.sources.reset(topic, id);
    else await store.refresh({ topics: [topic], source: id, force: true });
    return goBack(context, topic, id);
  });
  return pages;
}
