import { expect, test } from 'vitest';
import { lineWithCredential } from '../../src/sharing/credentials.js';

const SECRET = `\${SKRYA_SECRET_X}`;
const judge = (text) => lineWithCredential(text, text.includes('notify')) !== null;

test.each([
  '{"url": "https://me:pw@a.example/"}',
  '{"url": "https:\\/\\/a.example/?a=1\\u0026token=hunter2"}',
  '{"proxy": "me:pw@proxy.example:8080"}',
  '{"headers": {"X-Api-Key": 123456789012}}',
  '{"headers": {"Authorization": "Basic bWU6cHc="}}',
  `{"headers": {"Cookie": "sid=hunter2; other=${SECRET}"}}`,
  '{"headers": ["Authorization: Bearer hunter2"]}',
  '{\n// "headers": {"Authorization": "Bearer hunter2"}\n}',
  '{"api_key": "hunter2"}',
  '{"notify": [{"url": "https://hooks.example/T0/B0"}]}',
  '{"route": "/x?key=SECRET"}',
  '{"route": "/x?limit=5&code=hunter2"}',
  '{"instance_urls": ["https://hub.example?key=hunter"]}',
  '{"url": "feeds/x.xml?token=hunter2"}',
  '{"headers": {"X-Access": "hunter2"}}',
  '{"Notify": [{"URL": "https://hooks.example/T0/B0"}]}',
  '{"notify": ["https://hooks.example/T0/B0"]}',
  '{"notify": "https://hooks.example/T0/B0"}',
  `{"notify": [{"url": "${SECRET}", "secret": "abc"}]}`,
  '{"notify": [{"url": "https://hooks.example/T0/B0"}], "notify": []}',
  '{"notify": [\n// {"url": "https://hooks.example/T0/B0"}\n]}',
  '{"notify": [/* https://hooks.example/T0/B0 */]}',
  '{"sources": [\n// {"id": "a", "route": "/x?key=hunter"}\n]}',
  '{"url": "https://a.example/?token=abc"}',
  '{"url": "https://a.example/?x=1&api_key=我的口令"}',
  '{\n// "headers": {\n//   "Accept": "*/*",\n//   "Gate": "hunter2"\n// }\n}',
  `{\n// "headers": {"A": "${SECRET}", "Gate": "hunter2"}\n}`,
  '{"headers": {\n// "X-Access": "hunter2"\n}}',
])('this has a credential: %s', (text) => expect(judge(text)).toBe(true));

test.each([
  `{"url": "https://me:${SECRET}@a.example/?token=${SECRET}"}`,
  `{"headers": {"Authorization": "Bearer ${SECRET}", "Cookie": "session=${SECRET}; other=${SECRET}"}}`,
  `{"notify": [{"url": "${SECRET}", "secret": "${SECRET}"}]}`,
  '{"url": "https://a.example:8443/@someone.rss?key=AI&code=US&session=118"}',
  '{"url": "https://a.example/?key=人工智能"}',
  '{"topic_key": "ai", "auth": "none", "author": "Somebody", "session": false}',
  '{"name": "Token: the weekly newsletter", "match": "password managers", "contact": "mailto:me@a.example"}',
  `{"route": "/x?key=${SECRET}", "headers": {"User-Agent": "Mozilla/5.0", "Accept-Language": "zh-CN"}}`,
  '{"sources": [\n// {"id": "old", "url": "https://a.example/feed"}\n]}',
  `{"notify": [\n// the team's channel\n// {"url": "${SECRET}"}\n]}`,
  `{"notify": [{"url": "https://api.example/bot${SECRET}/send", "format": "telegram", "chat_id": -1001234}]}`,
  '{"headers": {"X-GitHub-Api-Version": "2022-11-28", "Connection": "keep-alive", "Host": "a.example"}}',
  '{"headers": {"From": "me@a.example", "User-Agent": "reader (mailto:me@a.example; contact:me@a.example)"}}',
  '{"fields": {"url": "h2 a:nth-of-type(1)@href", "image_url": "img:first-child@data-src"}}',
  '{"sources": [\n// {"headers": {\n//   "User-Agent": "Mozilla/5.0"\n// }, "name": "Parked"}\n]}',
  '// See https://a.example/docs/configuration.md#notify\n{"notify": []}',
])('this has none: %s', (text) => expect(judge(text)).toBe(false));
