import { expect, test } from 'vitest';
import { scrub } from '../../src/util/web/secrets.js';

test.each([
  ['time', 'The request hit its timeout, sometimes', 'The request hit its timeout, sometimes'],
  ['conn', 'Bad key "conn": connection closed', 'Bad key "***": connection closed'],
  ['4430', 'port 44301, pin4430', 'port 44301, pin***'],
  ['word', '密码word错误, key%3Dword, "a\\nword", a_word', '密码***错误, key%3D***, "a\\n***", a_***'],
  ['a1b2', '/bota1b2x', '/bot***x'],
  ['longsecret', '/botlongsecretx', '/bot***x'],
])('the secret %s is masked wherever that does not tell what it is', (secret, text, masked) => {
  expect(scrub(text, [secret])).toBe(masked);
});
