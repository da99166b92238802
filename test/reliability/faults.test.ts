import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { COMMAND, command, start } from '../helpers/command.js';
import { feedOf } from '../helpers/feeds.js';
import { DAY, HOUR, LATEST, world } from '../helpers/root.js';
import { gate } from '../helpers/server.js';

/** One refresh done, with the store closed again. */
async function used() {
  const w = await world({ a: feedOf('kept') });
  w.clock.now = Date.now();
  await w.refresh();
  await w.store.close();
  return { ...w, args: [COMMAND, 'refresh', '--force', '--data-root', w.root.path] };
}

function expectClearError({ code, stderr }, words) {
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^error: [^\n]+\n$/)]);
  expect(stderr).toMatch(words);
}

test('a full disk: a clear error, no blame, and the old items and files stay', async () => {
  const w = await used();
  const before = w.root.text(LATEST);
  w.serve('a', feedOf(...Array(5000).keys()));
  // No file may grow past 400 blocks, which is how a full disk looks to one process.
  expectClearError(
    await start('sh', ['-c', 'ulimit -f 400; exec "$@"', 'sh', process.execPath, ...w.args]).done,
    /space/,
  );
  expect(w.root.text(LATEST)).toBe(before);
  expect((await command(w.root, 'status --json')).json().sources).toMatchObject([
    { consecutive_failures: 0, generation: 1, item_count: 1 },
  ]);

  expect((await command(w.root, 'refresh --force')).stdout).toContain('5000 new');
  const whole = w.root.text(LATEST);
  expectClearError(
    await start('sh', [
      '-c',
      'ulimit -f 400; exec "$@"',
      'sh',
      process.execPath,
      COMMAND,
      'export',
      '--data-root',
      w.root.path,
    ]).done,
    /ingest\/latest-ingest\.json.*space/,
  );
  expect(w.root.text(LATEST) === whole).toBe(true);
  expect(w.root.list('runs/news/ingest')).toEqual(['latest-ingest.json', 'normalized']);
});

test.each(['.', 'runs/news/ingest'])('a read-only folder, %s: a clear error, and nothing lost', async (folder) => {
  const w = await used();
  // Root ignores permissions, unless it gives up that right.
  const [program, ...prefix] = [
    ...(process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : []),
    process.execPath,
  ];
  chmodSync(w.root.file(folder), 0o555);
  const ended = await start(program, [...prefix, ...w.args]).done;
  chmodSync(w.root.file(folder), 0o755);
  expectClearError(ended, /needs to .*write/);
  expect((await command(w.root, 'refresh')).code).toBe(0);
  expect(w.root.json(LATEST).events).toHaveLength(1);
});

test('a locked database: reads work, and a write gives up without blaming anyone', async () => {
  const w = await world({ a: feedOf('kept') }, { busyTimeoutMs: 100 });
  await w.refresh();
  w.root.setSources([...w.sources, { id: 'unsynced', url: w.server.url() }]);
  const db = w.root.database().exec('BEGIN IMMEDIATE');
  for (const args of [
    'status',
    'events news',
    'report news',
    'digest rank news',
    'changes news',
    'search kept',
    'sql VALUES(1)',
    'source history news a',
    'opml export news',
    `backup ${w.root.file('copy')}`,
  ]) {
    expect([args, (await command(w.root, args)).code]).toEqual([args, 0]);
  }
  await expect(w.force()).rejects.toMatchObject({ code: 'busy', message: expect.stringContaining('locked') });
  db.exec('ROLLBACK');
  expect(await w.force()).toMatchObject({ generation: 2 });
});

test('a corrupt database: a clear error, and the exports stay', async () => {
  const w = await used();
  const before = w.root.text(LATEST);
  writeFileSync(w.root.file('store.sqlite'), readFileSync(w.root.file('store.sqlite')).fill(0xab, 16_384));
  for (const args of ['refresh', 'status', 'search kept'])
    expectClearError(await command(w.root, args), /Restore a backup/);
  expect(w.root.text(LATEST)).toBe(before);
});

test('a clock that jumps back does not freeze a source, nor one that jumps ahead cost its items', async () => {
  const w = await world({ a: feedOf('one'), paused: 500 }, { settings: { degraded_after: 1, error_after: 1 } });
  await w.refresh();
  w.clock.advance(400 * DAY);
  await w.refresh();
  w.clock.advance(-400 * DAY + HOUR);
  expect((await w.store.refresh()).results.map(({ outcome }) => outcome)).toEqual(['fetched', 'failed']);
  expect((await w.store.refresh()).results.map(({ reason }) => reason)).toEqual(['not_due', 'paused']);
  expect((await w.store.digests.rank('news')).events).toHaveLength(1);
});

test('a fetch that fails across a sleep of the machine is not counted', async () => {
  const slow = gate();
  const w = await world({ a: slow });
  const refresh = w.refresh();
  await w.server.seen('/a');
  w.clock.advance(8 * HOUR);
  slow.open('', 504);
  expect((await refresh).outcome).toBe('skipped');
  expect(await w.store.sql('SELECT error_count, refresh_owner FROM source')).toEqual([
    { error_count: 0, refresh_owner: null },
  ]);
});
