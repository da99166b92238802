import { expect, test } from 'vitest';
import { addressesFor } from '../../src/subscriptions/typed-address.js';
import { feedOf } from '../helpers/feeds.js';
import { dataRoot, SOURCES } from '../helpers/root.js';
import { feedServer } from '../helpers/server.js';

test.each([
  ['example.com', 'example.com'],
  ['www.example.com/feed.xml?a=1', 'www.example.com/feed.xml?a=1'],
  ['feed://example.com/rss', 'example.com/rss'],
  ['//example.com/rss', 'example.com/rss'],
  ['例子.中国/订阅', '例子.中国/订阅'],
  ['rsshub:1200/zhihu/hot', 'rsshub:1200/zhihu/hot'],
])('%s is tried with https, and then with http', (typed, rest) => {
  expect(addressesFor(typed)).toEqual([`https://${rest}`, `http://${rest}`]);
});

test('a scheme that was typed is kept, and a path is no address', () => {
  expect(['feed:https://a.example/x', 'https：//a.example/x'].flatMap(addressesFor)).toEqual(
    Array(2).fill('https://a.example/x'),
  );
  const others = [
    'feed.xml',
    'feeds/a.xml',
    '../a.example/x',
    '/etc/hosts',
    'file:///a',
    'ftp://a.example',
    'two words',
  ];
  expect(others.flatMap(addressesFor)).toEqual(others);
});

test('an address with no scheme gets the address rules, and is known as a duplicate', async () => {
  const server = await feedServer({ '/feed': feedOf('one') });
  const root = dataRoot([]);
  const { sources } = await root.open();
  const typed = `127.0.0.1:${server.port}/feed`;
  await expect(sources.add('news', typed, { untrusted: true })).rejects.toThrow(/not a public address/);
  expect(server.requests).toEqual([]);
  await sources.add('news', typed);
  expect(root.json(SOURCES).sources).toMatchObject([{ url: server.url() }]);
  await expect(sources.add('news', typed)).rejects.toMatchObject({ name: 'StoreError', code: 'conflict' });
});

test('a secret is not sent over plain http on a guess', async () => {
  const server = await feedServer({ '/feed': feedOf('one') });
  const { sources } = await dataRoot([]).open();
  await expect(sources.preview(`127.0.0.1:${server.port}/feed?token=hush-hush`)).rejects.toThrow(/https:/);
  expect(server.requests).toEqual([]);
});

test('a file that exists is still a file', async () => {
  const root = dataRoot([]);
  root.write('topics/news/a.example/feed', feedOf('one'));
  await (await root.open()).sources.add('news', 'a.example/feed');
  expect(root.json(SOURCES).sources).toMatchObject([{ url: 'a.example/feed' }]);
});
