import { request } from 'node:http';
import { createServer } from 'node:https';
import { describe, expect, test } from 'vitest';
import { selfSigned } from '../helpers/certificate.js';
import { service } from '../helpers/command.js';
import { feedOf, rss, story } from '../helpers/feeds.js';
import { DAY, dataRoot, SOURCES, testClock } from '../helpers/root.js';
import { feedServer, gate, listen, reply } from '../helpers/server.js';
import { open } from './browser.js';

const LOOPBACK = { allowed_networks: ['127.0.0.1'] };

describe.each([true, false])('with script: %s', (javaScriptEnabled) => {
  test('from nothing: a refusal, a source, an import, a new name, off and on, and removal', async () => {
    const server = await feedServer({ '/feed': feedOf('one'), '/two': feedOf('two') });
    const root = dataRoot();
    const { page, click, says, text, complaints } = await open((await service(root)).url, { javaScriptEnabled });
    expect(await text()).toContain(root.path);
    await page.getByLabel('Address of a feed').fill(server.url());
    await click('Add source');
    await says(/To allow another.*allowed_networks/);
    root.write('store.json', LOOPBACK);
    await click('Add source');
    await says(/Test feed: OK/);

    const opml = `<opml><outline text="Two" xmlUrl="${server.url('/two')}"/><outline xmlUrl="file:///x"/></opml>`;
    await page
      .getByLabel('OPML file')
      .setInputFiles({ name: 'a.opml', mimeType: 'text/xml', buffer: Buffer.from(opml) });
    await click('Import');
    await says(/Imported: 1. Skipped: 1/);
    expect(root.json(SOURCES).sources).toMatchObject([{ public_only: true }, { public_only: true }]);

    await click('Test feed', 'link');
    await page.getByLabel('Name', { exact: true }).fill('Mine');
    await click('Rename');
    await says(/renamed to Mine/);
    await click('Disable');
    await says(/disabled/);
    expect(await text()).toMatch(/Disabled.*The story of one/s);
    await click('Enable: Mine');
    await says(/enabled/);
    const sourcePage = page.url().split('?')[0];
    await click('Remove…', 'link');
    await click('Yes, remove it');
    await says(/Mine was removed/);
    await page.goto(sourcePage);
    expect([await text(), complaints]).toEqual([expect.stringContaining('This source was removed'), []]);
  });

  test('a press far down the list keeps place and focus', async () => {
    const server = await feedServer({ '/feed': feedOf('one') });
    const root = dataRoot([...Array(80).keys()].map((id) => ({ id, name: `Source ${id}`, url: server.url() })));
    await (await root.open()).refresh();
    const { page, click, says } = await open((await service(root)).url, { javaScriptEnabled });
    server.routes['/feed'] = 500;
    await click('Refresh: Source 60');
    await says(/Source 60 failed: HTTP 500.*tried again in 5 min/s);
    await expect.poll(() => page.locator(':focus').getAttribute('aria-label')).toBe('Refresh: Source 60');
    expect((await page.locator(':focus').boundingBox()).y).toSatisfy((y) => y >= 0 && y < 560);
    expect(await page.locator('tbody').nth(60).innerText()).toMatch(/Not working\s+Source 60/);
  });

  test('a slow refresh shows its progress, and then its result', async () => {
    const server = await feedServer({ '/a': feedOf('one'), '/b': feedOf('two') });
    const root = dataRoot(['a', 'b'].map((id) => ({ id, url: server.url(`/${id}`) })));
    await (await root.open()).refresh();
    const { click, says } = await open((await service(root)).url, { javaScriptEnabled });
    server.routes['/b'] = gate();
    await click('Refresh all: news');
    await says(/Working… 1 \/ 2/);
    server.routes['/b'].open(feedOf('three'));
    await says(/2 fetched.*New items: 1/);
  });
});

test('no status is greener than what is known, and a press that fetches nothing says why', async () => {
  const oldestFirst = rss([...Array(60).keys()].map((n) => story(`n${n}`, { date: Date.UTC(2020, 0, n + 1) })));
  const server = await feedServer({ '/long': oldestFirst, '/moved': reply(301, { location: '/long?token=abc' }) });
  const busy = await feedServer({ '/feed': reply(429, { 'retry-after': '7200' }) });
  const root = dataRoot([
    ...['long', 'moved', 'never', 'bad'].map((id) => ({ id, url: server.url(`/${id}`) })),
    { id: 'busy', url: busy.url() },
    { id: 'odd', type: 'carrier-pigeon' },
  ]);
  root.write('store.json', LOOPBACK);
  root.write('topics/broken/sources.json', '{');
  const past = await root.open({ clock: testClock(Date.now() - 9 * DAY) });
  await past.ingest('news', { source: 'web', data: { items: [{ title: 'Pushed once' }] } });
  const store = await root.open();
  await store.refresh();
  for (const _ of [1, 2]) await store.refresh({ topics: ['news'], source: 'moved', force: true });
  root.setSources(root.json(SOURCES).sources.map((it) => (it.id === 'bad' ? { ...it, weight: 'x' } : it)));

  const { page, click, says, text, save } = await open((await service(root)).url);
  await save('troubles');
  for (const words of [
    'not working yet',
    'No adapter here',
    'Nothing has been pushed',
    'Its sources cannot be read',
  ])
    expect(await text()).toContain(words);
  await click('Refresh: busy');
  await says(/asked us to wait.*in 2 hr/s);
  await click('Refresh: bad');
  await says(/not fetched.*mistake/s);
  await click('Use new address: moved');
  await says(/address was changed/);
  expect(root.json(SOURCES).sources[1].url).toBe(server.url('/long?token=abc'));

  await click('2 OK', 'link');
  await expect.poll(() => page.locator('td.name').allInnerTexts()).toEqual(['long', 'moved']);
  await page.getByRole('searchbox').fill('MOVED');
  await click('Find');
  await expect.poll(() => page.locator('td.name').allInnerTexts()).toEqual(['moved']);
  await click('moved', 'link');
  await expect.poll(() => page.locator('h3').first().innerText()).toContain('n59');
});

test('a wrong address and a wrong setting are pages, in the second language asked for', async () => {
  const root = dataRoot([]);
  const { url } = await service(root);
  const { page, response, text } = await open(`${url}/nowhere`);
  expect([response.status(), await text()]).toEqual([404, expect.stringContaining('Back to the sources')]);
  root.write('store.json', { error_after: 2 });
  await page.goto(url);
  expect(await text()).toContain('error_after');
  const answer = await fetch(url, { headers: { 'accept-language': 'ja,zh;q=0.9' } });
  expect([answer.headers.get('content-security-policy'), await answer.text()]).toEqual([
    expect.stringContaining('none'),
    expect.stringContaining('配置有误'),
  ]);
});

test.each([true, false])(
  'behind a proxy that terminates TLS, with a token; it keeps Host: %s',
  async (keepsHost) => {
    const server = await feedServer({ '/feed': feedOf('one') });
    const root = dataRoot([{ id: 'a', url: server.url() }]);
    await (await root.open()).refresh();
    const { url } = await service(root, { env: { SKRYA_STORE_TOKEN: 'open-sesame' } });
    const proxy = createServer(selfSigned('localhost'), (incoming, outgoing) => {
      const headers = { ...incoming.headers, ...(!keepsHost && { host: new URL(url).host }) };
      const onward = request(url + incoming.url, { method: incoming.method, headers }, (answer) =>
        answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
      );
      incoming.pipe(onward.on('error', () => outgoing.destroy()));
    });
    const origin = `https://127.0.0.1:${await listen(proxy)}`;
    const { click, says, origins } = await open(origin, {
      ignoreHTTPSErrors: true,
      httpCredentials: { username: 'me', password: 'open-sesame' },
    });
    await click('Refresh: a');
    await says(/a was fetched/);
    expect([...origins]).toEqual([origin]);
  },
);
