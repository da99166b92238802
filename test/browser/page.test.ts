import { expect, test } from 'vitest';
import { service } from '../helpers/command.js';
import { feedOf, rss, story } from '../helpers/feeds.js';
import { dataRoot, MINUTE, testClock } from '../helpers/root.js';
import { feedServer, reply } from '../helpers/server.js';
import { open } from './browser.js';

/** Twelve attempts, which leave one source paused, one degraded and the rest ok. */
async function troubledService(options = {}) {
  const server = await feedServer({
    '/tech': feedOf('agents', 'chips'),
    '/keji': feedOf('芯片'),
    '/lab': reply(301, { location: '/tech' }),
  });
  const names = { tech: 'Tech Daily', keji: '科技早报', lab: 'Lab Notes', hot: '每日热榜', old: 'Old Blog' };
  const root = dataRoot(Object.entries(names).map(([id, name]) => ({ id, name, url: server.url(`/${id}`) })));
  root.write('topics/news/topic.json', { name: 'AI 浏览器' });
  const clock = testClock(Date.now() - 14 * MINUTE);
  const store = await root.open({ clock });
  for (let attempt = 0; attempt < 12; attempt++, clock.advance(MINUTE)) {
    server.routes['/hot'] = attempt < 7 ? feedOf('hot') : reply(403, { 'cf-mitigated': 'challenge' });
    server.routes['/old'] = attempt < 2 ? feedOf('old') : 404;
    await store.refresh({ force: true });
  }
  return { server, root, store, url: (await service(root, options)).url };
}

const dotColor = (locator) => locator.evaluate((element) => getComputedStyle(element, '::before').backgroundColor);

test('the worst sources come first, each with a dot, words, a cause and advice', async () => {
  const { url } = await troubledService();
  const { page, response, complaints, origins, save } = await open(url);
  await save('status-page');
  const dots = page.locator('tbody .condition');
  expect(await dots.allTextContents()).toEqual(['Paused', 'Degraded', 'OK', 'OK', 'OK']);
  expect(await Promise.all([0, 1, 2].map((i) => dotColor(dots.nth(i))))).toEqual([
    'rgb(207, 34, 46)',
    'rgb(212, 161, 6)',
    'rgb(26, 127, 55)',
  ]);
  expect(await page.locator('.totals').innerText()).toMatch(/1 Paused\s+1 Degraded\s+3 OK/);
  expect(await page.locator('tbody').first().innerText()).toMatch(
    /in 24 hr.*HTTP 404: Not Found.*may have moved/s,
  );
  expect(await page.getByRole('img', { name: '5 of the last 12 attempts failed' }).count()).toBe(1);
  expect(response.headers()['content-security-policy']).toMatch(/^default-src 'none'; style-src 'sha256-/);
  expect([complaints, [...origins]]).toEqual([[], [url]]);
});

test('by keyboard and with a token: open a source and reset it', async () => {
  const { url, server } = await troubledService({ env: { SKRYA_STORE_TOKEN: 'open-sesame' } });
  const { page, save, says, text } = await open(url, {
    httpCredentials: { username: 'me', password: 'open-sesame' },
  });
  async function press(name) {
    const focused = () =>
      page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
    for (let tabs = 0; tabs < 30 && (await focused()) !== name; tabs++) await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
  }
  await press('Old Blog');
  await page.waitForURL(/sources/);
  await save('source-page');
  expect(await page.locator('main').innerText()).toMatch(/Degraded → Paused.*The story of old in full/s);
  server.routes['/old'] = feedOf('revived');
  await press('Reset: Old Blog');
  await says(/was reset.*Old Blog: OK/s);
  expect(await text()).toMatch(/Fetched.*Reset.*revived/s);
});

test('on a phone, in the dark and in Chinese', async () => {
  const { url } = await troubledService();
  const { page, save } = await open(url, {
    locale: 'zh-CN',
    colorScheme: 'dark',
    viewport: { width: 360, height: 740 },
  });
  await save('phone');
  expect(await page.locator('tbody .condition').first().innerText()).toBe('因失败暂停');
  expect(await page.locator('tbody').first().innerText()).toMatch(/HTTP 错误（404）/);
  const sizes = await page
    .locator('a:visible, button:visible, input:visible, summary')
    .evaluateAll((all) => all.flatMap((it) => [it.offsetWidth, it.offsetHeight]));
  expect(Math.min(...sizes)).toBeGreaterThanOrEqual(44);
  expect(
    await page.evaluate(() => [
      document.documentElement.scrollWidth,
      getComputedStyle(document.body).backgroundColor,
    ]),
  ).toEqual([360, 'rgb(14, 17, 22)']);
  await page.getByRole('link', { name: 'English' }).click();
  expect(await page.locator('tbody .condition').first().innerText()).toBe('Paused');
});

test("markup in a feed or a source's name shows as text", async () => {
  const markup = '"><img src=x onerror=alert(1)><script>alert(2)</script>';
  const root = dataRoot([{ id: `a/${markup}`, name: markup, url: 'feed.xml' }]);
  root.write(
    'topics/news/feed.xml',
    rss([story('one', { title: markup.replaceAll('<', '&lt;'), link: 'https://a.example/"onclick="alert(3)' })]),
  );
  await (await root.open()).refresh();
  const { page, complaints } = await open((await service(root)).url);
  await page.getByRole('link', { name: markup }).click();
  expect([await page.locator('h2').first().innerText(), await page.locator('li a').innerText()]).toEqual([
    markup,
    markup,
  ]);
  expect([await page.locator('img, main script, [onclick]').count(), complaints]).toEqual([0, []]);
});

test('1,000 sources fit on one page, with the broken one on top', async () => {
  const root = dataRoot([...Array(1000).keys()].map((id) => ({ id, type: 'runtime-retrieval' })));
  await (await root.open({ settings: { degraded_after: 1 } })).ingest('news', { source: '999', error: 'quota' });
  const { page } = await open((await service(root)).url);
  expect([await page.locator('tbody').count(), await page.locator('td.name').first().innerText()]).toEqual([
    1000,
    '999',
  ]);
});
