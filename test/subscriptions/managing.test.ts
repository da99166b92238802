import { chmodSync, existsSync, statSync } from 'node:fs';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { ListEditor } from '../../src/config/list-editor.js';
import { command } from '../helpers/command.js';
import { feedOf } from '../helpers/feeds.js';
import { dataRoot, HEALTH, LATEST, SOURCES, world } from '../helpers/root.js';
import { feedServer } from '../helpers/server.js';

describe('adding and replacing', () => {
  test('a web page leads to its feed, and a new topic is made', async () => {
    const page =
      '<html><link rel="alternate" type="application/rss+xml" href="/dead"><link rel="alternate" type="application/atom+xml" href="posts.xml">';
    const server = await feedServer({
      '/blog/': page,
      '/blog/posts.xml': feedOf('one'),
      '/plain': '<html></html>',
      '/rss.xml': feedOf('two'),
    });
    const root = dataRoot();
    const store = await root.open();
    await store.sources.add('news', server.url('/blog/'));
    await store.sources.add('news', server.url('/plain'), { name: '二' });
    expect(root.json(SOURCES).sources).toEqual([
      { id: 'feed', name: 'Test feed', type: 'rss', url: server.url('/blog/posts.xml') },
      { id: 'feed-2', name: '二', type: 'rss', url: server.url('/rss.xml') },
    ]);
    await expect(store.sources.add('news', server.url('/rss.xml'))).rejects.toMatchObject({ code: 'conflict' });
  });

  test('an address that gives no feed, or a topic that is a path, changes nothing', async () => {
    const server = await feedServer({ '/feed': feedOf('one') });
    const root = dataRoot();
    const store = await root.open();
    await expect(store.sources.add('news', server.url('/none'))).rejects.toMatchObject({
      code: 'bad_source',
      message: expect.stringContaining('404'),
    });
    for (const topic of ['../up', 'a/b', '.hidden'])
      await expect(store.sources.add(topic, server.url())).rejects.toMatchObject({ code: 'invalid_input' });
    expect(existsSync(root.file('topics'))).toBe(false);
  });

  test('replace heals a source and keeps its items and generation', async () => {
    const w = await world({ a: feedOf('one') });
    await w.refresh();
    w.serve('a', 410);
    await w.force(10);
    w.serve('new', feedOf('two', 'one'));
    expect((await w.store.sources.replace('news', 'a', w.server.url('/new'))).source).toMatchObject({
      status: 'ok',
      generation: 1,
      item_count: 1,
    });
    expect(await w.refresh()).toMatchObject({ generation: 2, new: 1 });
  });

  test("an untrusted address may name no file, secret or private host, nor inherit a source's headers", async () => {
    const w = await world({ a: feedOf('one') }, { keys: { headers: { authorization: 'Bearer abc' } } });
    const untrusted = { untrusted: true };
    w.root.write('topics/news/feed.xml', feedOf('one'));
    for (const url of ['feed.xml', w.server.url(`/a?k=\${SKRYA_SECRET_X}`), w.server.url('/a')]) {
      await expect(w.store.sources.add('news', url, untrusted)).rejects.toMatchObject({ code: 'invalid_input' });
    }
    w.root.write('store.json', { allowed_networks: '127.0.0.1' });
    await expect(w.store.sources.replace('news', 'a', w.server.url('/b'), untrusted)).rejects.toThrow('headers');
    expect(w.server.requests).toEqual([]);

    await w.store.sources.add('news', w.server.url('/a'), { ...untrusted, id: 'remote' });
    w.root.write('store.json', {});
    expect((await w.store.refresh()).results.map((result) => result.error_kind)).toEqual([null, 'refused']);
  });
});

describe('editing sources.json', () => {
  test('its layout, comments, unknown keys and permissions stay', async () => {
    const w = await world({ new: feedOf('one') });
    const file = (...lines) =>
      `\ufeff${['{', '\t"owner": "me",', '\t"sources": [', ...lines, '\t]', '}', ''].join('\r\n')}`;
    const a = '\t\t{"id": "a", "url": "a.xml", "tags": [1,2]}, // keep';
    chmodSync(
      w.root.write(
        SOURCES,
        file(a, '\t\t/* about b */', '\t\t{"id": "b", "url": "b.xml", "Enabled": "no"} // last'),
      ),
      0o600,
    );
    await w.store.sources.add('news', w.server.url('/new'), { id: 'c', name: 'C' });
    await w.store.sources.enable('news', 'b');
    await w.store.sources.disable('news', 'a');
    const b = '\t\t{"id": "b", "url": "b.xml", "Enabled": true}';
    const disabled = a.replace(']}', '], "enabled": false}');
    expect(w.root.text(SOURCES)).toBe(
      file(
        disabled,
        '\t\t/* about b */',
        `${b}, // last`,
        `\t\t{ "id": "c", "name": "C", "type": "rss", "url": "${w.server.url('/new')}" }`,
      ),
    );
    await w.store.sources.remove('news', 'c');
    expect(w.root.text(SOURCES)).toBe(file(disabled, '\t\t/* about b */', `${b} // last`));
    expect(statSync(w.root.file(SOURCES)).mode & 0o777).toBe(0o600);
  });

  test('in any layout, edits give the list that they should, and keep every comment between entries', () => {
    const gap = fc.constantFrom('', ' ', '\n  ', ' // note, ]\n', ' /* note } */ ');
    const edit = fc.tuple(fc.constantFrom('add', 'remove', 'set', 'unset'), fc.nat(4));
    fc.assert(
      fc.property(
        fc.array(fc.tuple(gap, gap, fc.boolean()), { maxLength: 3 }),
        gap,
        fc.boolean(),
        fc.array(edit, { maxLength: 8 }),
        (layout, end, trailingComma, edits) => {
          let model = layout.map((_, i) => ({ id: `s${i}`, k: 0 }));
          const entries = layout.map(
            ([before, after, spread], i) => before + JSON.stringify(model[i], null, spread ? 2 : 0) + after,
          );
          const original = `{"sources": [${entries.join(',')}${trailingComma && entries.length > 0 ? ',' : ''}${end}]}`;
          const editor = new ListEditor(original);
          for (const [action, n] of edits) {
            const entry = model.find(({ id }) => id === `s${n}`);
            if (!entry) editor.add([model[model.push({ id: `s${n}` }) - 1]]);
            else if (action === 'remove') {
              editor.remove(entry.id);
              model = model.filter((it) => it !== entry);
            } else {
              entry.k = action === 'unset' ? undefined : n;
              editor.set(entry.id, 'k', entry.k);
            }
          }
          const errors = [];
          expect([parse(editor.text, errors, { allowTrailingComma: trailingComma }).sources, errors]).toEqual([
            model,
            [],
          ]);
          expect(editor.text.split('note').length).toBe(original.split('note').length);
        },
      ),
    );
  });

  test('edits by six processes at once are all kept', async () => {
    const server = await feedServer({ '/feed': feedOf('one') });
    const root = dataRoot();
    const runs = await Promise.all(
      [0, 1, 2, 3, 4, 5].map((n) => command(root, ['source', 'add', 'news', server.url(`/feed?${n}`)])),
    );
    expect(runs.map(({ code, stderr }) => [code, stderr])).toEqual(Array(6).fill([0, '']));
    expect(new Set(root.json(SOURCES).sources.map(({ id }) => id)).size).toBe(6);
  });

  test('a disabled or removed source leaves the exports at once, and keeps its data', async () => {
    const w = await world({ a: feedOf('one') });
    await w.refresh();
    await w.store.ingest('news', { data: { items: [{ title: 'Pushed' }] } });
    await w.store.sources.disable('news', 'a');
    await w.store.sources.remove('news', 'ingest');
    expect([w.root.json(LATEST).events, w.root.json(HEALTH).sources]).toEqual([[], {}]);
    await w.store.sources.enable('news', 'a');
    expect(w.root.json(LATEST).events).toHaveLength(1);
    await expect(w.store.sources.remove('news', 'nope')).rejects.toMatchObject({ code: 'not_found' });
  });
});

describe('OPML', () => {
  const OPML = `<?xml version="1.0"?><opml><body><outline text="Folder">
    <outline text="R&amp;D > &quot;科技&quot;" xmlUrl="https://www.lab.example/feed?a=1&amp;b=2"/>
    <outline title='Same site' text="27" screen" XMLURL=' https://lab.example/other '></outline>
    <!-- <outline xmlUrl="https://hidden.example/"/> -->
    <outline xmlUrl="../../store.json"/><outline xmlUrl="https://evil.example/?k=\${SKRYA_SECRET_X}"/></outline></body></opml>`;

  test('import skips what it must, can be repeated, and comes back out of export', async () => {
    const root = dataRoot();
    const store = await root.open();
    const file = root.write('in.opml', OPML);
    expect(await store.opml.import('news', file)).toMatchObject({ added: ['lab', 'lab-2'], skipped: [{}, {}] });
    expect((await store.opml.import('news', file)).added).toEqual([]);
    await store.opml.import('copy', root.write('out.opml', (await store.opml.export('news')).opml));
    expect(root.json('topics/copy/sources.json')).toEqual(root.json(SOURCES));
    expect(root.json(SOURCES).sources[0]).toMatchObject({
      name: 'R&D > "科技"',
      url: 'https://www.lab.example/feed?a=1&b=2',
    });
  });

  test('a file with no feeds is an error, and makes no topic', async () => {
    const root = dataRoot();
    await expect(
      (await root.open()).opml.import('news', root.write('in.opml', '<opml><body/></opml>')),
    ).rejects.toThrow('no feeds');
    expect(existsSync(root.file('topics'))).toBe(false);
  });
});

test('replacing an rsshub source leaves none of its keys', async () => {
  const w = await world({ a: feedOf('one') });
  w.root.setSources([{ id: 'a', type: 'rsshub', route: '/gone', instance_urls: [w.server.url('')] }]);
  await w.store.sources.replace('news', 'a', w.server.url('/a'));
  expect(w.root.json(SOURCES).sources).toEqual([{ id: 'a', type: 'rss', url: w.server.url('/a') }]);
});
