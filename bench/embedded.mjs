// The library in this process, and the service beside it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { openStore } from '../dist/index.js';
import { startFeedServer } from './feed-server.mjs';
import {
  COMMAND,
  dataRoot,
  ENVIRONMENT,
  median,
  milliseconds,
  percentile,
  repeat,
  report,
  timedRefresh,
} from './measure.mjs';
import { CHINESE, ENGLISH } from './prose.mjs';

export async function eventLoop() {
  const server = await startFeedServer({ feeds: 1000 });
  const store = await openStore({ dataRoot: dataRoot({ bench: server.urls }) });
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  await sleep(20);
  for (const share of [0, 0.1, 0]) {
    await server.change(share);
    await store.refresh({ force: true });
  }
  await sleep(20);
  delay.disable();
  report('longest block of the event loop, ms', delay.max / 1e6, 'over the three steps of 1,000 feeds');
  await store.close();
  server.stop();
}

export async function search() {
  const server = await startFeedServer({ feeds: 10_000 });
  const root = dataRoot({ bench: server.urls });
  await timedRefresh(root, { new: 300_000 }).finally(server.stop);
  const store = await openStore({ dataRoot: root });
  const queries = [
    ['a rare word', ENGLISH.words[5000], {}],
    ['two words', `${ENGLISH.words[40]} ${ENGLISH.words[200]}`, {}],
    ['a two-character Chinese word', '芯片', {}],
    ['the commonest word', ENGLISH.words[0], {}],
    ['the commonest Chinese word', CHINESE.words[0], {}],
    ['a common word in one source', 'market', { source: 'feed-7' }],
    ['a common word on one day', 'market', { since: '2026-01-03', until: '2026-01-03' }],
  ];
  for (const [name, words, options] of queries) {
    let found;
    const times = await repeat(7, () =>
      milliseconds(async () => ({ events: found } = await store.search(words, options))),
    );
    report(`search of 300,000, ${name}, ms`, median(times), `${found.length} shown`);
  }
  await store.close();
}

export async function service() {
  const server = await startFeedServer({ feeds: 1050 });
  const root = dataRoot({ small: server.urls.slice(0, 50), large: server.urls.slice(50) });
  const child = spawn(process.execPath, [COMMAND, 'serve', '--port', '0', '--json', '--data-root', root], {
    env: ENVIRONMENT,
  });
  const { url } = JSON.parse((await once(child.stdout, 'data'))[0]);
  let log = '';
  child.stderr.on('data', (chunk) => {
    log += chunk;
  });
  await (await fetch(`${url}/healthz`)).text();

  // A request every 10 ms whether or not the last has been answered, until the large topic is exported.
  const requests = [];
  const ask = () => milliseconds(async () => (await fetch(`${url}/api/topics/small/health`)).json());
  const exported = () => existsSync(join(root, 'runs/large/ingest/latest-ingest.json'));
  for (let left = 6000; left > 0 && !(log.split(' fetched ').length > 1050 && exported()); left--) {
    requests.push(ask());
    await sleep(10);
  }
  const times = await Promise.all(requests);
  report(
    'health requests during a refresh, 99th percentile, ms',
    percentile(times, 0.99),
    `${times.length} requests, median ${median(times).toFixed(0)} ms`,
  );
  child.kill();
  await once(child, 'exit');
  server.stop();
}
