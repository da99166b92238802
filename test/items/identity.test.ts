import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toEntries } from '../../src/feed/entry.js';
import { matchEntries, newItemId } from '../../src/items/identity.js';
import { rss, rssItem } from '../helpers/feeds.js';
import { DAY, START, world } from '../helpers/root.js';

const base = { guid: 'g1', link: 'https://a.example/1', title: 'Title', text: 'Text', date: START };
const [guid, link, title, text, date] = [
  { guid: 'g2' },
  { link: 'https://a.example/2' },
  { title: 'Other' },
  { text: 'Other' },
  { date: START + DAY },
];
const [noGuid, noDate] = [{ guid: undefined }, { date: undefined }];

test.each([
  ['edited; same guid and link', {}, { ...title, ...text, ...date }, 0, 1],
  ['edited; same guid and date', {}, { ...title, ...link }, 0, 1],
  ['edited; no guids, same link', noGuid, { ...title, ...date }, 0, 1],
  ['new guid; same link and date', {}, { ...guid, ...title }, 0, 1],
  ['new guid; same link, title and text', {}, { ...guid, ...date }, 0, 0],
  ['new link; same guid and title', noDate, { link: 'https://b.example/1?session=9' }, 0, 0],
  [
    'no guids; only tracking parameters differ',
    { ...noGuid, ...noDate },
    { link: `${base.link}?utm_source=x&fbclid=y` },
    0,
    0,
  ],
  ['no guids; a real parameter differs', { ...noGuid, ...noDate }, { link: `${base.link}?page=2` }, 1, 0],
  ['new guid and link; same title, text and date', {}, { ...guid, ...link }, 0, 0],
  ['the same without dates, which never match', noDate, { ...guid, ...link }, 1, 0],
  ['same link; new guid, date and text: a daily column', {}, { ...guid, ...date, ...text }, 1, 0],
  ['same link; new guid and title, no dates', noDate, { ...guid, ...title }, 1, 0],
  ['same guid; new link, title and date', {}, { ...link, ...title, ...date }, 1, 0],
  ['same guid; new link and title, no dates', noDate, { ...link, ...title }, 1, 0],
])('%s', async (_, both, second, added, updated) => {
  const w = await world({ a: rss([{ ...base, ...both }]) });
  await w.refresh();
  const [before] = (await w.store.events('news')).events;
  w.serve('a', rss([{ ...base, ...both, ...second }]));
  expect(await w.force()).toMatchObject({ new: added, updated });
  const [after] = (await w.store.events('news')).events;
  expect(after.item_id === before.item_id).toBe(added === 0);
  expect(after.url).toBe(second.link ?? base.link);
});

test('a shared guid or link identifies nothing, and exact twins are one', async () => {
  const entry = (name) => ({ ...base, title: name });
  const w = await world({ a: rss([entry('A'), entry('B'), entry('A')]) });
  expect((await w.refresh()).new).toBe(2);
  w.serve('a', rss([entry('C'), entry('B'), entry('A')]));
  expect(await w.force()).toMatchObject({ new: 1, updated: 0 });
  w.serve('a', rss([entry('D')]));
  expect(await w.force()).toMatchObject({ new: 1, updated: 0 });
});

test('alerts that differ only in guid and date are each new, and so is a column whose full text alone is new', async () => {
  const alert = (n) => ({ ...base, guid: n, date: START + n * DAY });
  const column = (n) => rssItem(alert(n)).replace('</item>', `<content:encoded>Day ${n}</content:encoded></item>`);
  const w = await world({ alerts: rss([alert(2), alert(1)]), column: rss([column(1)]) });
  await w.refresh();
  w.serve('alerts', rss([alert(3), alert(2)]));
  w.serve('column', rss([column(2)]));
  expect((await w.store.refresh({ force: true })).results).toMatchObject(Array(2).fill({ new: 1, updated: 0 }));
});

// Each kind of feed, with the changes to an article that the identity rules promise to see through.
const HABITS = {
  tidy: {
    edits: ['title', 'text', 'guid', 'link', 'guid+link', 'title+link', 'title+guid', 'title+date'],
    shape: {},
  },
  noGuids: { edits: ['title', 'text', 'tracking', 'title+tracking', 'title+date'], shape: { guid: '' } },
  noDates: { edits: ['title', 'guid', 'link', 'text+link'], shape: { published_at: null } },
  oneGuid: { edits: ['title', 'text', 'tracking'], shape: { guid: 'same' } },
  oneLink: { edits: ['title', 'text', 'title+date'], shape: { url: 'https://a.example/' } },
  nothing: { edits: [], shape: { guid: 'same', url: 'https://a.example/', published_at: null } },
};

const entryOf = (n, version, shape) => ({
  guid: `guid-${n}-${version.guid}`,
  url: `https://a.example/${n}/${version.link}?utm_source=${version.tracking}`,
  title: `Title ${n} ${version.title}`,
  summary: `Text ${n} ${version.text}`,
  content: '',
  // Dates are coarse, so many articles share one.
  published_at: `2026-05-${10 + (n % 2)}T00:00:${10 + version.date}Z`,
  source_name: String(n),
  ...shape,
});

test('however a feed is reordered, edited or rotated, no article is stored twice and none is swallowed', () => {
  const fetch = fc.uniqueArray(fc.record({ n: fc.nat(11), edit: fc.nat(11) }), {
    minLength: 2,
    maxLength: 8,
    selector: ({ n }) => n,
  });
  fc.assert(
    fc.property(
      fc.constantFrom(...Object.values(HABITS)),
      fc.array(fetch, { minLength: 2, maxLength: 12 }),
      ({ edits, shape }, fetches) => {
        const [versions, stored, idOfArticle, taken] = [new Map(), new Map(), new Map(), new Set()];
        for (const articles of fetches) {
          const raws = articles.map(({ n, edit }) => {
            const version = versions.get(n) ?? { guid: 0, link: 0, tracking: 0, title: 0, text: 0, date: 0 };
            for (const part of edits[edit]?.split('+') ?? []) version[part]++;
            versions.set(n, version);
            return entryOf(n, version, shape);
          });
          const entries = toEntries(raws, 's', { maxItems: null, credentials: [] });
          const matches = matchEntries(entries, [...stored.values()]);
          for (const [i, entry] of entries.entries()) {
            expect(matches[i]?.item_id).toBe(idOfArticle.get(entry.source_name));
            const item_id = matches[i]?.item_id ?? newItemId(entry, taken);
            idOfArticle.set(entry.source_name, item_id);
            stored.set(item_id, { ...entry, item_id });
          }
        }
        expect(stored.size).toBe(versions.size);
      },
    ),
  );
});
