import { expect, test } from 'vitest';
import { TOOLS } from '../../src/mcp/server.js';
import { newsroom } from '../helpers/briefing.js';
import { command, service } from '../helpers/command.js';
import { modelServer } from '../helpers/model.js';
import { DAY, START } from '../helpers/root.js';

const CHINESE = '船厂解雇三百名工人';
const BOTH = 'Ferry line plans layoffs';

async function embedded() {
  const w = await newsroom({
    a: ['Harbour reopens', { title: BOTH, date: START - 3 * DAY }],
    b: ['Bridge closes', CHINESE],
  });
  const model = await modelServer();
  w.root.write('store.json', { embeddings: model.setting });
  await w.store.embed();
  return { ...w, model };
}

test('the nearest come first, within the other filters', async () => {
  const { store } = await embedded();
  const titles = async (options) =>
    (await store.search('layoffs', { meaning: true, limit: 1, ...options })).events.map(({ title }) => title);
  expect(await titles({ limit: 2 })).toEqual([CHINESE, BOTH]);
  for (const options of [
    { offset: 1 },
    { topic: 'news', source: 'a' },
    { without: '船厂' },
    { until: '2026-05-15' },
  ])
    expect(await titles(options)).toEqual([BOTH]);
  expect((await store.search('layoffs', { meaning: true, limit: 3 })).has_more).toBe(true);
  await expect(titles({ sort: 'date' })).rejects.toThrow('nearest first');
  await expect(store.search(' ', { meaning: true })).rejects.toMatchObject({ code: 'invalid_input' });
});

test('the command, MCP, HTTP and the page search by meaning, and say when the model is down', async () => {
  const { root, store, model } = await embedded();
  const { url } = await service(root);
  const get = (path) => fetch(url + path);
  const answers = [
    (await command(root, 'search layoffs --meaning --json')).json(),
    await TOOLS.find(({ name }) => name === 'search').call(store, { q: 'layoffs', meaning: true }),
    await (await get('/api/search?q=layoffs&meaning=true')).json(),
  ];
  for (const { events } of answers) expect(events[0].title).toBe(CHINESE);
  expect(await (await get('/search?q=layoffs&meaning=true')).text()).toContain(CHINESE);

  model.answer = () => 503;
  expect((await get('/api/search?q=layoffs&meaning=true')).status).toBe(502);
  await expect(store.embed()).rejects.toThrow('HTTP 503');
  expect(await (await get('/')).text()).toContain('The embedding model cannot be used');
});

test('with no model, the error says how to set one', async () => {
  const { root } = await newsroom({ a: [BOTH] });
  for (const args of ['search layoffs --meaning', 'embed'])
    expect(await command(root, args)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/No embedding model.*store\.json/),
    });
});
