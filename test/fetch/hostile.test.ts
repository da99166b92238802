import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { COMMAND, PROJECT, start } from '../helpers/command.js';
import { feedOf, rss } from '../helpers/feeds.js';
import { world } from '../helpers/root.js';
import { hang, reply } from '../helpers/server.js';

const MIB = 1024 * 1024;
const inItem = (xml) => rss([`<item><title>A</title>${xml}</item>`]);

function drip(_, response) {
  const timer = setInterval(() => response.write(' '), 20);
  response.on('close', () => clearInterval(timer));
}

function endless(_, response) {
  const piece = Buffer.alloc(MIB, 'x');
  const pour = () => response.write(piece, (error) => error || pour());
  pour();
}

const laughs = () => {
  const levels = Array.from({ length: 9 }, (_, i) => `<!ENTITY e${i + 1} "${`&e${i};`.repeat(10)}">`);
  return `<!DOCTYPE rss [<!ENTITY e0 "ha">${levels.join('')}]>${inItem('<description>&e9;</description>')}`;
};

/** Refreshes in a process of its own, to see its peak memory. */
async function refreshMeasured(root) {
  const args = [
    '-r',
    `${PROJECT}bench/peak-memory.cjs`,
    COMMAND,
    'refresh',
    '--force',
    '--json',
    '--data-root',
    root.path,
  ];
  const ended = await start(process.execPath, args).done;
  expect(Number(/peak (\d+)/.exec(ended.stderr)[1]) / 1024).toBeLessThan(400);
  return ended.json().results;
}

test.each([
  ['hung', () => hang, 'timeout', 'timeout_ms'],
  ['dripping', () => drip, 'timeout', 'timeout_ms'],
  ['endless', () => endless, 'too_large', 'max_bytes'],
  [
    'a compression bomb',
    () => reply(200, { 'content-encoding': 'gzip' }, Buffer.concat(Array(1000).fill(gzipSync(Buffer.alloc(MIB))))),
    'too_large',
    'max_bytes',
  ],
  ['deeply nested', () => inItem(`<description>${'<div>'.repeat(1e6)}</description>`), 'too_large', '200 levels'],
  ['deeply nested JSON', () => `{"items":${'['.repeat(1e7)}`, 'too_large', '200 levels'],
  [
    'too many entries',
    () => rss(Array(50_001).fill('<item><title>A</title></item>')),
    'too_large',
    '50,000 entries',
  ],
  ['millions of elements', () => inItem('<a/>'.repeat(7e6)), 'too_large', 'elements'],
  ['millions of JSON values', () => `{"items":[${'{},'.repeat(1e7)}{}]}`, 'too_large', 'JSON values'],
  [
    'millions of entities',
    () => inItem(`<description>${'&lt;&#x4e2d;'.repeat(2.5e6)}</description>`),
    'too_large',
    'entities in one text',
  ],
  [
    'millions of tags in a text',
    () => inItem(`<description><![CDATA[${'<b>a</b> '.repeat(3.3e6)}]]></description>`),
    'too_large',
    'tags and entities',
  ],
  ['entities that multiply', laughs, 'too_large', 'entity expansion'],
  [
    'one large entity, many times',
    () => `<!DOCTYPE rss [<!ENTITY a "${'x'.repeat(50_000)}">]>${inItem('&a;'.repeat(50_000))}`,
    'too_large',
    'entity expansion',
  ],
])('%s: that source fails and keeps its items', async (_, route, kind, limit) => {
  const w = await world({ bad: feedOf('kept'), good: feedOf('fine') });
  w.root.setSources([{ ...w.sources[0], timeout_ms: kind === 'timeout' ? 1500 : 20_000 }, w.sources[1]]);
  w.clock.now = Date.now();
  await w.refresh();
  w.serve('bad', route());
  expect(await refreshMeasured(w.root)).toMatchObject([
    { error_kind: kind, error: expect.stringContaining(limit) },
    { outcome: 'fetched' },
  ]);
  expect(await w.titles()).toHaveLength(2);
});

test('many endless responses at once stay within the same memory', async () => {
  const w = await world(Object.fromEntries(Array.from({ length: 24 }, (_, i) => [`s${i}`, endless])), {
    keys: { timeout_ms: 60_000 },
  });
  w.root.write('store.json', { per_host: 64 });
  expect((await refreshMeasured(w.root)).map((result) => result.error_kind)).toEqual(Array(24).fill('too_large'));
});

test.each([
  ['30 MB in one attribute', () => inItem(`<enclosure url="data:${'A'.repeat(30e6)}"/>`)],
  ['30 MB of Chinese in one text', () => inItem(`<description>${'中文，'.repeat(3.3e6)}</description>`)],
  [
    '50,000 entries',
    () =>
      rss(
        Array.from({ length: 50_000 }, (_, i) => ({
          title: `Entry ${i}`,
          link: `https://a.example/${i}`,
          text: 'Some words.',
        })),
      ),
  ],
])('%s: within the limits, the process stays small', async (name, body) => {
  const w = await world({ a: body() });
  const [result] = await refreshMeasured(w.root);
  expect([result.error, result.new]).toEqual([null, name.includes('entries') ? 50_000 : 1]);
});
