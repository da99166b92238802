import { expect, test } from 'vitest';
import { dataRoot, HEALTH, testClock } from '../helpers/root.js';

const SOURCE = { id: 'a', url: 'feed.xml' };

/** The store after its first sight of a topic that has this source-health.json. */
async function seeded(health, sources = [SOURCE]) {
  const root = dataRoot(sources);
  root.write(HEALTH, health);
  const store = await root.open({ clock: testClock() });
  await store.export();
  return { root, status: async () => (await store.status('news')).sources[0] };
}

test('a wrong value costs that value only, and a key in an error is masked', async () => {
  const a = {
    status: 'degraded',
    generation: 'many',
    consecutive_failures: 4,
    last_error: 'HTTP 403 from https://a.example/?token=abc123',
    last_error_at: '2026-05-16T07:00:00Z',
  };
  expect(await (await seeded({ sources: { a } })).status()).toMatchObject({
    status: 'degraded',
    generation: 0,
    consecutive_failures: 4,
    last_error: 'HTTP 403 from https://a.example/?token=***',
    last_error_kind: 'http',
    failing_since: a.last_error_at,
  });
});

test('a file that cannot be read seeds nothing, and stops nothing', async () => {
  expect(await (await seeded('{')).status()).toMatchObject({ condition: 'pending' });
});

test('a source whose entry has a mistake still has its seed once that is mended', async () => {
  const { root, status } = await seeded({ sources: { a: { generation: 7 } } }, [
    { ...SOURCE, timeout_ms: 'long' },
  ]);
  root.setSources([SOURCE]);
  expect((await status()).generation).toBe(7);
});
