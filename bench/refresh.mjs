// The whole command, from spawn to exit.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startFeedServer } from './feed-server.mjs';
import { COMMAND, dataRoot, median, repeat, report, timed, timedRefresh } from './measure.mjs';
import { hasNewsboat, newsboat } from './newsboat.mjs';
import { ENGLISH, seededRandom } from './prose.mjs';

const ROUNDS = 3;
const TIMEOUT_SECONDS = 20;
export const secondsOf = (runs) => median(runs.map(({ seconds }) => seconds));

/** An empty store, then 10% of the feeds changed, then none. The peer takes each step right after us. */
export async function threeSteps(server, withPeer, root = dataRoot({ bench: server.urls })) {
  const feeds = server.urls.length;
  const peer = withPeer ? newsboat(server.urls) : null;
  const step = async (expected, items) => ({
    ours: await timedRefresh(root, expected),
    peer: await peer?.reload(items),
  });
  const empty = await step({ fetched: feeds, new: feeds * 30 }, feeds * 30);
  await peer?.settle();
  await server.change(0.1);
  const added = (feeds / 10) * 3;
  const changed = await step({ fetched: feeds / 10, new: added }, feeds * 30 + added);
  return [empty, changed, await step({ not_modified: feeds }, feeds * 30 + added)];
}

export const STEPS = ['empty store', '10% changed', 'none changed'];
const peakOf = (steps) => Math.max(...steps.map(({ ours }) => ours.megabytes));

export async function againstNewsboat() {
  const server = await startFeedServer({ feeds: 1000 });
  console.log(`1,000 feeds of ${server.meanBytes} bytes on average, median of ${ROUNDS}`);
  const rounds = await repeat(ROUNDS, () => threeSteps(server, hasNewsboat));
  server.stop();
  for (const [i, name] of STEPS.entries()) {
    const ours = secondsOf(rounds.map((round) => round[i].ours));
    const peer = hasNewsboat && secondsOf(rounds.map((round) => round[i].peer));
    if (peer)
      report(
        `${name}, share of newsboat's time`,
        ours / peer,
        `${ours.toFixed(2)} s against ${peer.toFixed(2)} s`,
      );
    else report(`${name}, seconds (newsboat is not installed)`, ours);
  }
  report('peak memory, MB', peakOf(rounds.flat()));
}

export async function tenThousand() {
  const [small, large] = await repeat(2, async (i) => {
    const server = await startFeedServer({ feeds: [1000, 10_000][i] });
    return repeat(ROUNDS, () => threeSteps(server, false)).finally(server.stop);
  });
  for (const [i, name] of STEPS.entries()) {
    const [few, many] = [small, large].map((rounds) => secondsOf(rounds.map((round) => round[i].ours)));
    report(`10,000 feeds, ${name}, times 1,000`, many / few, `${many.toFixed(2)} s against ${few.toFixed(2)} s`);
  }
  report('10,000 feeds, peak memory, MB', peakOf(large.flat()));
}

export async function hungFeeds() {
  const server = await startFeedServer({ feeds: 50, latencyMs: 100, hung: 2 });
  const root = dataRoot({ bench: server.urls });
  const first = await timedRefresh(root, { fetched: 48, failed: 2 });
  report('50 feeds, two hung: seconds past one timeout', first.seconds - TIMEOUT_SECONDS);

  const impatient = dataRoot({ bench: server.urls }, { timeout_ms: 1000 });
  await repeat(10, () => timedRefresh(impatient, { failed: 2 }));
  const paused = await repeat(ROUNDS, () =>
    server.change(1).then(() => timedRefresh(impatient, { fetched: 48, skipped: 2 })),
  );
  report('50 feeds, those two paused: seconds', secondsOf(paused));
  server.stop();
}

export async function startUp() {
  const server = await startFeedServer({ feeds: 50 });
  const root = dataRoot({ bench: server.urls });
  await timedRefresh(root, { fetched: 50 }).finally(server.stop);
  const pairs = await repeat(21, async () => [
    await timed(process.execPath, ['-e', '0']),
    await timed(process.execPath, [COMMAND, 'status', '--data-root', root]),
  ]);
  const [bare, status] = [0, 1].map((i) => 1000 * secondsOf(pairs.map((pair) => pair[i])));
  report(
    'status on 50 sources, times bare Node',
    status / bare,
    `${status.toFixed(0)} ms against ${bare.toFixed(0)} ms`,
  );
}

export async function largeFeeds() {
  for (const entries of [3000, 50_000]) {
    const root = dataRoot({ bench: ['feed.xml'] });
    const draw = seededRandom(entries);
    const text = () => ENGLISH.sentences(draw, Math.floor(300_000 / entries)).slice(0, 30e6 / entries - 120);
    const item = (_, n) =>
      `<item><title>第 ${n} 篇</title><link>https://a.example/${n}</link><description>${text()}</description></item>`;
    const feed = `<rss><channel>${Array.from({ length: entries }, item).join('')}</channel></rss>`;
    writeFileSync(join(root, 'topics/bench/feed.xml'), feed);
    const { seconds, megabytes } = await timedRefresh(root, { new: entries });
    report(
      `one feed of ${entries} entries, peak memory, MB`,
      megabytes,
      `${(feed.length / 1e6).toFixed(0)} MB in ${seconds.toFixed(1)} s`,
    );
  }
}
