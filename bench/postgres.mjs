// The store on a private PostgreSQL server with its default settings, on the same machine.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasPostgres, newDatabase, startPostgres } from '../test/postgres/server.mjs';
import { startFeedServer } from './feed-server.mjs';
import { DATABASE_URLS, dataRoot, milliseconds, repeat, report, timedCommand } from './measure.mjs';
import { STEPS, secondsOf, threeSteps } from './refresh.mjs';

const ROUNDS = 3;

async function withServers(feedOptions, work) {
  const [feeds, database] = [await startFeedServer(feedOptions), await startPostgres('')];
  try {
    return await work(feeds, database.url);
  } finally {
    feeds.stop();
    database.remove();
  }
}

function hostOn(url, feeds) {
  const root = dataRoot({ bench: feeds.urls });
  DATABASE_URLS.set(root, url);
  return root;
}

const onPostgres = (feeds, url) => threeSteps(feeds, false, hostOn(newDatabase(url), feeds));

export async function besideSqlite() {
  if (!hasPostgres) return console.log('PostgreSQL is not installed');
  const pairs = await withServers({ feeds: 1000 }, (feeds, url) =>
    repeat(ROUNDS, async () => [await threeSteps(feeds, false), await onPostgres(feeds, url)]),
  );
  const large = await withServers({ feeds: 10_000 }, onPostgres);
  for (const [i, name] of STEPS.entries()) {
    const [sqlite, few] = [0, 1].map((side) => secondsOf(pairs.map((pair) => pair[side][i].ours)));
    const many = large[i].ours.seconds;
    report(
      `PostgreSQL, ${name}, times SQLite`,
      few / sqlite,
      `${few.toFixed(2)} s against ${sqlite.toFixed(2)} s`,
    );
    report(`PostgreSQL, 10,000 feeds, ${name}, times 1,000`, many / few, `${many.toFixed(2)} s`);
  }
}

/** Each worker has its own data root, and so writes its own exports. Fails unless each feed was fetched once. */
async function refreshTogether(workers, concurrency, feeds, url) {
  const roots = Array.from({ length: workers }, () => hostOn(url, feeds));
  for (const root of roots) {
    writeFileSync(join(root, 'store.json'), JSON.stringify({ concurrency }));
    await timedCommand(root, 'status');
  }
  let runs;
  const ms = await milliseconds(async () => {
    runs = await Promise.all(roots.map((root) => timedCommand(root, 'refresh')));
  });
  const done = runs.flatMap(({ stdout }) => JSON.parse(stdout).results).filter((it) => it.outcome !== 'skipped');
  if (done.length !== feeds.urls.length) throw new Error(`${done.length} fetches of ${feeds.urls.length} feeds`);
  return ms / 1000;
}

/** In the first case the network is the limit. In the second a small machine's processors are. */
export async function fourWorkers() {
  if (!hasPostgres) return console.log('PostgreSQL is not installed');
  for (const [items, concurrency] of [
    [3, 8],
    [30, 64],
  ]) {
    const [one, four] = await withServers({ feeds: 1000, items, latencyMs: 500 }, (feeds, url) =>
      repeat(2, (i) => refreshTogether([1, 4][i], concurrency, feeds, newDatabase(url))),
    );
    const detail = `${four.toFixed(1)} s against ${one.toFixed(1)} s; ${items} items a feed, concurrency ${concurrency}`;
    report("four workers, share of one worker's time", four / one, detail);
  }
}
