import { existsSync, readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { command, PROJECT, start, startCommand } from '../helpers/command.js';
import { feedOf } from '../helpers/feeds.js';
import { ARCHIVES, dataRoot, HEALTH, LATEST } from '../helpers/root.js';
import { feedServer, gate } from '../helpers/server.js';

const STRESS = Boolean(process.env.STRESS);
const ITEMS = 40;

/** Every answer is a new edition, all of whose items carry its number. */
async function changingFeeds(count) {
  let edition = 0;
  const route = (_, response) =>
    response.end(feedOf(...Array(ITEMS).keys()).replaceAll('All about', `Edition ${++edition}:`));
  const ids = [...Array(count).keys()].map((n) => `s${n}`);
  const server = await feedServer(Object.fromEntries(ids.map((id) => [`/${id}`, route])));
  return { server, sources: ids.map((id) => ({ id, url: server.url(`/${id}`) })) };
}

const generationsIn = (db) => Object.fromEntries(db.prepare('SELECT id, generation FROM source').raw().all());

test('8 processes on a fresh root all succeed, fetch each source once, and leave the newest snapshot', async () => {
  for (let round = 0; round < (STRESS ? 25 : 2); round++) {
    const { server, sources } = await changingFeeds(24);
    const root = dataRoot(sources);
    const runs = await Promise.all([...Array(8)].map(() => command(root, 'refresh')));
    expect(runs.map(({ code, stderr }) => [code, stderr])).toEqual(Array(8).fill([0, '']));
    expect(server.requests.map(({ path }) => path).sort()).toEqual(sources.map(({ id }) => `/${id}`).sort());
    expect(root.json(LATEST).events).toHaveLength(24 * ITEMS);
    expect(Object.values(root.json(HEALTH).sources).map(({ generation }) => generation)).toEqual(
      Array(24).fill(1),
    );
  }
});

test('kill -9 at random moments loses nothing, and the next run repairs the files', async () => {
  const { sources } = await changingFeeds(12);
  const root = dataRoot(sources);
  const began = performance.now();
  await command(root, 'refresh');
  const wholeRun = performance.now() - began;
  const db = root.database();
  const generations = db.prepare(`
    SELECT count(*) AS items, count(DISTINCT substr(description, 1, instr(description, ':'))) AS editions, s.error_count,
      s.generation = (SELECT max(attempt) FROM fetch_log WHERE source_id = s.source_id) AS logged
    FROM source s LEFT JOIN latest_item USING (source_id) GROUP BY source_id`);

  let kills = 0;
  for (const share of fc.sample(fc.noBias(fc.nat(1000)), 5000)) {
    const running = startCommand(root, ['refresh', '--force']);
    await sleep((wholeRun * share) / 800);
    running.child.kill('SIGKILL');
    kills += Number((await running.done).signal === 'SIGKILL');

    // On a new connection: SQLite checks the search index against what the connection last saw of it.
    expect(root.database().pragma('integrity_check', { simple: true })).toBe('ok');
    expect(generations.all()).toEqual(Array(12).fill({ items: ITEMS, editions: 1, error_count: 0, logged: 1 }));
    for (const file of [LATEST, ...root.list(ARCHIVES).map((name) => `${ARCHIVES}/${name}`)])
      expect(root.json(file).events).toHaveLength(12 * ITEMS);
    expect(Object.keys(root.json(HEALTH).sources)).toHaveLength(12);
    // In place of waiting the 80 seconds that the dead process's leases take to run out.
    db.exec("UPDATE source SET refresh_locked_until = '2000-01-01T00:00:00Z' WHERE refresh_owner IS NOT NULL");
    if (kills === (STRESS ? 200 : 15)) break;
  }

  expect((await command(root, 'refresh')).code).toBe(0);
  expect(root.json(LATEST).source_generations).toEqual(generationsIn(db));
  expect(readdirSync(root.path, { recursive: true }).filter((name) => name.endsWith('.tmp'))).toEqual([]);
  const indexed = db.prepare("SELECT count(*) FROM item_search WHERE item_search MATCH 'edition'").pluck().get();
  expect(indexed).toBe(12 * ITEMS);
});

test('a process that stalls past its lease cannot overwrite the newer result', async () => {
  const slow = gate();
  const server = await feedServer({ '/feed': slow });
  const root = dataRoot([{ id: 'a', url: server.url() }]);
  const stalled = startCommand(root, ['refresh', '--json']);
  await server.seen('/feed');
  stalled.child.kill('SIGSTOP');
  slow.open(feedOf('older'));
  server.routes['/feed'] = feedOf('newer');
  await (await root.open({ clock: () => Date.now() + 81_000 })).refresh();
  stalled.child.kill('SIGCONT');
  expect((await stalled.done).json().results).toMatchObject([{ reason: 'lease_lost' }]);
  expect(root.json(LATEST).events).toMatchObject([{ url: 'https://news.example/newer', generation: 1 }]);
});

test('a push and a digest that were acknowledged outlive kill -9', async () => {
  const root = dataRoot([]);
  const program = `
    import { openStore } from './dist/index.js';
    const store = await openStore({ dataRoot: ${JSON.stringify(root.path)} });
    await store.ingest('news', { data: { items: [{ title: 'Pushed' }] } });
    await store.digests.record('news', (await store.events('news')).events.map((event) => event.event_id));
    process.kill(process.pid, 'SIGKILL');`;
  expect(
    (await start(process.execPath, ['--input-type=module', '-e', program], { cwd: PROJECT }).done).signal,
  ).toBe('SIGKILL');
  expect(existsSync(root.file('store.sqlite-wal'))).toBe(true);
  expect((await (await root.open()).digests.rank('news')).events).toMatchObject([
    { title: 'Pushed', repeat: true },
  ]);
});
