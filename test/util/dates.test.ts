import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDate } from '../../src/util/dates/parse-date.js';
import { command } from '../helpers/command.js';
import { rss, story } from '../helpers/feeds.js';
import { dataRoot, LATEST } from '../helpers/root.js';

test.each([
  'Sun, 17 May 2026 08:00:00 GMT',
  'sunday, 17-MAY-26 08:00 UT',
  'Sun, 17 May 2026 04:00:00  EDT',
  'Sun, 17 May 2026 02:00:00 CST',
  'Sun, 17 May 2026 16:00:00 +0800 CST',
  'Sun May 17 2026 16:00:00 GMT+0800 (中国标准时间)',
  'Sun May 17 08:00:00 2026',
  'Sun May 17 03:00:00 -0500 2026',
  'May 17th, 2026 at 8:00 AM',
  'May 17, 2026 1:30 p.m. +05:30',
  'Dom, 17 Mai 2026 05:00:00 -0300',
  'mar, 17 mag 2026 10:00:00 CEST',
  '2026-05-17T16:00:00.123456+08:00',
  '2026-05-17t08:00:0z',
  '2026-05-17T03:00-05',
  '2026-05-17 16:00:00 UTC+8',
  '2026/5/17 8:00',
  '17.05.2026 08:00',
  '5/17/2026 8:00:00 AM',
  '17/05/2026 08:00',
  '20260517T080000Z',
  '2026年5月17日 08:00',
  '2026年05月17日 星期日 上午8点',
  '２０２６年５月１７日 下午４：００ 北京时间',
  '周日, 17 五月 2026 16:00:00 +0800',
  '星期日, 17 5月 2026 16:00:00 CST',
  '2026년 5월 17일 오후 5:00 KST',
  'May 17, 2026 4am ET by Mark',
  'Sunday, May 17, 2026 1:00 AM Pacific Daylight Time',
  '2026-05-17 16:00 Asia/Shanghai',
  '17/05/2026 04:00:00 p. m. + 0800',
  '17.05.2026 08.00',
  '17 mai 2026 à 8h00',
  '2026-05-17-08:00',
  '1779004800',
  '1779004800000',
])('%s', (text) => {
  expect(parseDate(text, { timezone: null })).toBe('2026-05-17T08:00:00Z');
});

test.each([
  '',
  'yesterday',
  '2026',
  '01/02/2026',
  '2026-02-30',
  '2026-05-17 25:61',
  '0001-01-01T00:00:00Z',
  'Thu, 01 Jan 1970 00:00:00 GMT',
])('"%s" is no date, and is not guessed at', (text) => expect(parseDate(text, { timezone: null })).toBeNull());

test.each([
  ['2026-05-17 16:00', 'Asia/Shanghai', '2026-05-17T08:00:00Z'],
  ['2026-05-17 16:00 CST', '+08:00', '2026-05-17T08:00:00Z'],
  ['2026-05-17 16:00 GMT', 'Asia/Shanghai', '2026-05-17T16:00:00Z'],
  ['2026-01-17 12:00', 'America/New_York', '2026-01-17T17:00:00Z'],
  ['2026-07-17 12:00', 'America/New_York', '2026-07-17T16:00:00Z'],
])('%s for a source in %s', (text, timezone, expected) => {
  expect(parseDate(text, { timezone })).toBe(expected);
});

test("the machine's own zone makes no difference", async () => {
  const root = dataRoot([{ id: 'a', url: 'feed.xml' }]);
  root.write(
    'topics/news/feed.xml',
    rss([story('a', { date: '2026-05-17 08:00:00' }), story('中文', { date: '2026-05-17 16:00:00 CST' })]),
  );
  await command(root, 'refresh', { env: { TZ: 'America/Los_Angeles' } });
  expect(root.json(LATEST).events.map((event) => event.published_at)).toEqual(
    Array(2).fill('2026-05-17T08:00:00Z'),
  );
});

test('a standard date reads the same in lower case, also when its parts are impossible', () => {
  const digits = (most) => fc.nat(most).map((number) => String(number).padStart(2, '0'));
  const parts = fc.record({
    year: digits(99),
    month: digits(13),
    name: fc.constantFrom('Jan', 'Feb', 'Mar', 'May', 'Sep', 'Dec', 'Mai', 'Okt', 'Utc', 'Est', 'Xyz'),
    day: digits(32),
    time: fc.tuple(digits(25), digits(61), digits(61)).map((each) => each.join(':')),
    zone: fc.tuple(fc.constantFrom('+', '-'), digits(15), fc.constantFrom('00', '30', '45')),
  });
  const hints = { timezone: 'Asia/Tokyo' };
  fc.assert(
    fc.property(parts, ({ year, month, name, day, time, zone: [sign, hours, minutes] }) => {
      for (const text of [
        `20${year}-${month}-${day}T${time}Z`,
        `20${year}-${month}-${day}T${time}.999${sign}${hours}:${minutes}`,
        `Mon, ${day} ${name} 20${year} ${time} GMT`,
        `Sun, ${day} ${name} 20${year} ${time} ${sign}${hours}${minutes}`,
      ])
        expect(parseDate(text, hints), text).toBe(parseDate(text.toLowerCase(), hints));
    }),
    { numRuns: 3000 },
  );
});
