import { expect, onTestFinished, test, vi } from 'vitest';
import { COMMAND, start } from '../helpers/command.js';
import { feedOf } from '../helpers/feeds.js';
import { DAY, dataRoot, HOUR, world } from '../helpers/root.js';
import { reply, resolver } from '../helpers/server.js';

test('each HTTP status has its own advice, with a command for this source and data root', async () => {
  const w = await world({ a: 401, b: 403, c: 404, d: 410, e: 500, f: 429 });
  await w.refresh();
  const advice = (await w.store.status('news', { lang: 'en' })).sources.map((source) => source.advice.split('`'));
  expect(new Set(advice.map(([text]) => text)).size).toBe(6);
  expect(advice.map(([, line]) => line.replace(` --data-root ${w.root.path}`, ' @'))).toEqual([
    'skrya-store refresh news --source a --force @',
    'skrya-store refresh news --source b --force @',
    `skrya-store source replace news c ${w.server.url('/')} @`,
    'skrya-store source remove news d @',
    'skrya-store refresh news --source e --force @',
    'skrya-store source history news f @',
  ]);
});

test('the command works when pasted, for a paused source with an awkward id', async () => {
  const w = await world({ a: 500 }, { settings: { degraded_after: 1, error_after: 1 } });
  w.root.setSources([{ ...w.sources[0], id: "it's $HOME" }]);
  w.clock.now = Date.now();
  await w.refresh();
  w.serve('a', feedOf('one'));
  const line = (await w.status()).advice
    .split('`')[1]
    .replaceAll('skrya-store ', `"${process.execPath}" "${COMMAND}" `);
  expect((await start('sh', ['-c', line]).done).code).toBe(0);
  expect(await w.status()).toMatchObject({ status: 'ok', generation: 1 });
});

test('a host whose sources all fail is named once, in place of advice to replace one', async () => {
  const root = dataRoot([...'abcd'].map((id) => ({ id, url: `http://hub.example/${id}` })));
  const store = await root.open({
    lookup: resolver(() => 'ENOTFOUND'),
    settings: { degraded_after: 2, error_after: 3 },
  });
  for (let pass = 0; pass < 3; pass++) {
    await store.refresh({ force: true });
    const { markdown } = await store.report('news', { lang: 'en' });
    expect(markdown.match(/hub\.example|DNS|replace the source/g)).toEqual(['hub.example', 'DNS']);
  }
});

test('a pushed source that nobody configured expires in the report, but passes the check', async () => {
  const w = await world({});
  w.root.setSources([{ id: 'listed', type: 'runtime-retrieval' }]);
  for (const source of ['listed', 'once'])
    await w.store.ingest('news', { source, data: { items: [{ title: 'Found' }] } });
  w.clock.advance(5 * DAY);
  expect((await w.store.status()).sources.map(({ healthy }) => healthy)).toEqual([false, true]);
  expect((await w.store.report('news', { lang: 'en' })).markdown).toContain('2 sources expired (listed, once)');
});

test('a changed secret keeps the health, earns one try, and does not lift a Retry-After', async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  const keys = { headers: { authorization: ['$', '{SKRYA_SECRET_KEY}'].join('') } };
  const w = await world({ a: 401 }, { keys, settings: { degraded_after: 1, error_after: 2 } });
  const refreshWith = async (secret) => {
    vi.stubEnv('SKRYA_SECRET_KEY', secret);
    const { outcome, reason } = await w.refresh();
    return reason ?? outcome;
  };
  const seen = [];
  for (const secret of ['first', 'second', 'first', 'second']) seen.push(await refreshWith(secret));
  expect(seen).toEqual(['failed', 'failed', 'paused', 'paused']);
  w.serve('a', reply(503, { 'retry-after': '3600' }));
  expect([await refreshWith('third'), await refreshWith('fourth')]).toEqual(['failed', 'retry_after']);
  expect((await w.status()).consecutive_failures).toBe(3);
  w.clock.advance(HOUR);
  w.serve('a', feedOf('one'));
  expect([await refreshWith('fourth'), (await w.status()).status]).toEqual(['fetched', 'degraded']);
});
