import { expect, test } from 'vitest';
import { boundedJson } from '../../src/mcp/answer.js';
import { TOOLS } from '../../src/mcp/server.js';
import { feedOf } from '../helpers/feeds.js';
import { world } from '../helpers/root.js';

const call = (store, name, input) =>
  TOOLS.find((tool) => tool.name === name).call(store, input, new AbortController().signal);

test('refresh keeps to its topic', async () => {
  const w = await world({ a: feedOf('one') });
  w.root.setSources(w.sources, 'other');
  expect((await call(w.store, 'refresh', { topic: 'news' })).outcomes).toEqual({ fetched: 1 });
});

test('health_report lists broken sources first, where a cut list keeps them', async () => {
  const w = await world({ a: feedOf('one'), b: 500 }, { settings: { degraded_after: 1 } });
  await w.refresh();
  const { sources } = await call(w.store, 'health_report', { topic: 'news' });
  expect(sources.map(({ source_id }) => source_id)).toEqual(['b', 'a']);
});

test('replace_source takes no private address', async () => {
  const w = await world({ a: feedOf('one') });
  await expect(call(w.store, 'replace_source', { topic: 'news', id: 'a', url: w.sources[0].url })).rejects.toThrow(
    'not a public address',
  );
  expect(w.server.requests).toEqual([]);
});

test('a long text is cut, and a link of that length is not', () => {
  const url = `https://news.example/${'a'.repeat(1000)}`;
  const cut = JSON.parse(boundedJson({ url, description: url }));
  expect(cut.url).toBe(url);
  expect(cut.description.length).toBeLessThan(500);
});
