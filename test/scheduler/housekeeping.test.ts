import { EventEmitter, once } from 'node:events';
import { expect, test } from 'vitest';
import { feedOf } from '../helpers/feeds.js';
import { dataRoot, LATEST, world } from '../helpers/root.js';

test('an edit that changes only the files is exported', async () => {
  const w = await world({ a: feedOf('one') }, { settings: { degraded_after: 1 } });
  await w.refresh();
  w.serve('a', 500);
  await w.force();
  const scheduler = await w.store.startScheduler();
  const exported = () => scheduler.runNow().then(() => w.root.json(LATEST));
  await exported();
  w.root.setSources([{ ...w.sources[0], name: 'Renamed' }]);
  expect((await exported()).events[0].source_name).toBe('Renamed');
  w.root.write('topics/news/topic.json', { language: 'en' });
  expect((await exported()).events[0].notice).toMatch(/^[ -~]+$/);
  w.root.write('store.json', { ingest_format: 'v1' });
  expect((await exported()).interface_version).toBe('skrya.ingest.v1');
});

test('stopping exports what has not been exported yet', async () => {
  const progress = new EventEmitter();
  const w = await world({ a: feedOf('one') }, { onProgress: () => progress.emit('fetched') });
  const scheduler = await w.store.startScheduler();
  await once(progress, 'fetched');
  await scheduler.stop();
  expect(w.root.json(LATEST).events).toHaveLength(1);
});

test('a warning comes once while its cause lasts, and again when that returns', async () => {
  const root = dataRoot([]);
  const warnings = [];
  const scheduler = await (await root.open()).startScheduler({ onWarning: (message) => warnings.push(message) });
  const unknownType = [{ id: 'a', type: 'telegraph' }];
  for (const sources of [unknownType, unknownType, [], unknownType]) {
    root.setSources(sources);
    await scheduler.runNow();
  }
  expect(warnings).toEqual(Array(2).fill(expect.stringContaining('"telegraph"')));
});

test("an export's warnings are passed on", async () => {
  const root = dataRoot([]);
  root.write(LATEST, '{');
  const warnings = [];
  await (await (await root.open()).startScheduler({ onWarning: (message) => warnings.push(message) })).runNow();
  expect(warnings).toEqual([expect.stringContaining('moved to')]);
});
