// A week of 200 feeds, refreshed every five minutes: the real store, with an adapter and a clock in place of the web.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openStore } from '../dist/index.js';
import { newFolder, report } from './measure.mjs';
import { seededRandom } from './prose.mjs';

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const START = Date.UTC(2026, 0, 5);
const END = START + 7 * DAY;
/** How many feeds, and the least and most time between two of their items. */
const MIX = [
  [70, DAY, 30 * DAY],
  [70, 2 * HOUR, DAY],
  [40, 20 * MINUTE, 2 * HOUR],
  [14, 3 * MINUTE, 20 * MINUTE],
  [6, MINUTE / 2, 3 * MINUTE],
];

/** Items come at random, more by day. One feed in five has a burst about daily: an hour at eight times its rate, up to two a minute. */
function makeFeed(number, gap) {
  const random = seededRandom(number);
  const window = [10, 20, 20, 30, 50][Math.floor(random() * 5)];
  const size = gap < 3 * MINUTE ? Math.max(window, 20) : window;
  const bursts = number % 5 === 0 ? Array.from({ length: 7 }, () => START + random() * 7 * DAY) : [];
  const rateAt = (time) => {
    const byDay = 1 + 0.5 * Math.sin((2 * Math.PI * time) / DAY);
    return Math.min(
      2 / MINUTE,
      (byDay * (bursts.some((burst) => time >= burst && time < burst + HOUR) ? 8 : 1)) / gap,
    );
  };
  const times = [];
  const most = 12 / gap;
  const wait = () => -Math.log(1 - random()) / most;
  for (let time = START - 2 * size * gap; time < END; time += wait()) {
    if (random() < rateAt(time) / most) times.push(Math.floor(time / 1000) * 1000);
  }
  return { size, times, published: 0, seen: new Set() };
}

export const makeFeeds = () =>
  MIX.flatMap(([count, least, most]) =>
    Array.from({ length: count }, (_, i) => least * (most / least) ** (i / (count - 1))),
  ).map((gap, n) => makeFeed(n, gap));

/** The numbers of the items that the feed lists now, newest first. */
export function look(feed, now) {
  while (feed.times[feed.published] <= now) feed.published++;
  const listed = Array.from({ length: Math.min(feed.size, feed.published) }, (_, i) => feed.published - 1 - i);
  for (const item of listed) feed.seen.add(item);
  return listed;
}

/** What is still listed at the end is not lost: the next fetch would bring it. */
export function lostShare(feeds) {
  for (const feed of feeds) look(feed, END);
  const ofTheWeek = feeds.flatMap((feed) =>
    feed.times.flatMap((time, item) => (time >= START ? !feed.seen.has(item) : [])),
  );
  return { items: ofTheWeek.length, percent: (100 * ofTheWeek.filter(Boolean).length) / ofTheWeek.length };
}

export async function polling() {
  const fixed = makeFeeds();
  for (let now = START; now < END; now += 30 * MINUTE) for (const feed of fixed) look(feed, now);
  const fixedRequests = fixed.length * 7 * 48;

  const feeds = makeFeeds();
  const root = newFolder();
  mkdirSync(join(root, 'topics/bench'), { recursive: true });
  writeFileSync(
    join(root, 'topics/bench/sources.json'),
    JSON.stringify({ sources: feeds.map((_, id) => ({ id, type: 'simulated', allow_empty: true })) }),
  );
  let [now, requests] = [START, 0];
  const simulated = ({ source }) => {
    requests++;
    const feed = feeds[source.id];
    return look(feed, now).map((item) => ({
      guid: String(item),
      title: `Item ${item}`,
      published_at: new Date(feed.times[item]),
    }));
  };
  const store = await openStore({
    dataRoot: root,
    clock: () => now,
    adapters: { simulated },
    settings: { max_ttl_seconds: 6 * 3600, keep_archives: 0 },
  });
  for (; now < END; now += 5 * MINUTE) await store.refresh();
  await store.close();

  const { items, percent } = lostShare(feeds);
  report(
    'a week of 200 feeds: items lost, percent',
    percent,
    `of ${items}; a fixed 30 minutes loses ${lostShare(fixed).percent.toFixed(1)}`,
  );
  report('requests, against a fixed 30 minutes', requests / fixedRequests, `${requests} against ${fixedRequests}`);
}
