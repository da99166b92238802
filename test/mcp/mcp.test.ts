import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { COMMAND, command } from '../helpers/command.js';
import { feedOf, rss, story } from '../helpers/feeds.js';
import { dataRoot } from '../helpers/root.js';
import { feedServer } from '../helpers/server.js';

async function connect(root) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [COMMAND, 'mcp', '--data-root', root.path] }),
  );
  onTestFinished(() => client.close());
  const called = new Set();
  async function call(name, given = {}) {
    called.add(name);
    const { content, isError } = await client.callTool({ name, arguments: { topic: 'news', ...given } });
    return { isError, size: content[0].text.length, ...JSON.parse(content[0].text) };
  }
  return { client, call, called };
}

test('a real client calls each tool', async () => {
  const server = await feedServer({ '/feed': feedOf('one'), '/new': feedOf('two') });
  const root = dataRoot([
    { id: 'a', url: server.url() },
    { id: 'b', url: server.url('/none') },
  ]);
  const { client, call, called } = await connect(root);

  expect(await call('list_topics')).toMatchObject({
    topics: [{ topic_id: 'news' }],
    untrusted: expect.stringContaining('untrusted data'),
  });
  expect(await call('refresh')).toMatchObject({
    outcomes: { fetched: 1, failed: 1 },
    failures: [{ source_id: 'b' }],
  });
  expect(await call('health_report', { lang: 'en' })).toMatchObject({
    markdown: expect.stringContaining('b failed its last fetch'),
  });
  expect(await call('diagnose_source', { id: 'b' })).toMatchObject({
    source: { last_error_kind: 'http', advice: expect.any(String) },
  });
  expect(await call('reset_source', { id: 'b' })).toMatchObject({ source: { consecutive_failures: 0 } });
  expect(await call('push_results', { items: [], error: 'quota' })).toMatchObject({ outcome: 'failed' });
  expect(await call('push_results', { items: [{ title: '芯片新闻', summary: null }], error: null })).toMatchObject(
    { stored: 1 },
  );
  expect(await call('search', { q: '芯片' })).toMatchObject({ events: [{ title: '芯片新闻' }] });
  const { events } = await call('rank_digest');
  expect(await call('record_digest', { event_ids: events.map(({ event_id }) => event_id) })).toMatchObject({
    recorded: 2,
  });
  expect(await call('add_source', { url: server.url('/new') })).toMatchObject({
    isError: true,
    error: { message: expect.stringContaining('public') },
  });
  root.write('store.json', { allowed_networks: ['127.0.0.1'] });
  expect(await call('add_source', { url: server.url('/new'), id: 'c' })).toMatchObject({ source_id: 'c' });
  expect(await call('replace_source', { id: 'b', url: server.url('/new') })).toMatchObject({
    source: { url: server.url('/new') },
  });

  const { tools } = await client.listTools();
  expect(new Set(tools.map(({ name }) => name))).toEqual(called);
  expect(tools.find(({ name }) => name === 'rank_digest').inputSchema).toMatchObject({
    required: ['topic'],
    properties: { topic: { type: 'string' }, limit: { type: 'integer', maximum: 50 } },
  });
});

test('results are bounded in size, and say what was left out', async () => {
  const root = dataRoot([{ id: 'a', url: 'feed.xml' }]);
  const long = 'word '.repeat(5000);
  root.write(
    'topics/news/feed.xml',
    rss([...Array(60).keys()].map((n) => story(n, { title: `${n} ${long}`, text: long }))),
  );
  const { call } = await connect(root);
  await call('refresh');
  const { size, events, events_omitted } = await call('rank_digest', { limit: 50 });
  expect(size).toBeLessThanOrEqual(40_000);
  expect(events.length + events_omitted).toBe(50);
});

test('it ends when the host closes its input, having written nothing but the protocol', async () => {
  expect(await command(dataRoot(), 'mcp')).toMatchObject({ code: 0, stdout: '', stderr: '' });
});
