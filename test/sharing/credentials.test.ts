import { expect, test } from 'vitest';
import { hasCredential } from '../../src/sharing/credentials.js';
import { parseJson } from '../../src/util/files/json-file.js';

const SECRET = `\${SKRYA_SECRET_X}`;
const judge = (text) => hasCredential(text, parseJson(text));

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
])('this has a credential: %s', (text) => expect(judge(text)).toBe(true));

test.each([
  `{"url": "https://me:${SECRET}@a.example/?token=${SECRET}"}`,
  `{"headers": {"Authorization": "Bearer ${SECRET}", "Cookie": "session=${SECRET}; other=${SECRET}"}}`,
  `{"notify": [{"url": "${SECRET}", "secret": "${SECRET}"}]}`,
  '{"url": "https://a.example:8443/@someone.rss?key=AI&code=US&session=118"}',
  '{"url": "https://a.example/?key=人工智能"}',
  '{"topic_key": "ai", "auth": "none", "author": "Somebody", "session": false}',
  '{"name": "Token: the weekly newsletter", "match": "password managers", "contact": "mailto:me@a.example"}',
])('this has none: %s', (text) => expect(judge(text)).toBe(false));
