import { expect, test } from 'vitest';
import { ARCHIVES, dataRoot, HOUR, testClock } from '../helpers/root.js';

// The quick run shrinks the year to 48 days, and what is kept in proportion.
const [DAYS, settings] = process.env.STRESS ? [365, {}] : [48, { keep_days: 4, keep_attempts: 30 }];

test(`${DAYS} days of hourly refreshes: the database and the archive folder stop growing`, {
  timeout: 3_600_000,
}, async () => {
  let hour = 0;
  const hourly = ({ source }) =>
    [0, 1, 2, 3, 4].map((age) => {
      const n = hour - age;
      return {
        guid: `${n}`,
        title: `Story ${n} of ${source.id}`,
        url: `https://a.example/${source.id}/${n}?session=${hour}`,
        description: `word${n} 芯片 `.repeat(40),
      };
    });
  const root = dataRoot([...'abc'].map((id) => ({ id, type: 'hourly' })));
  const clock = testClock();
  const store = await root.open({ clock, settings, adapters: { hourly } });
  const pages = [];
  for (; hour < DAYS * 24; hour++, clock.advance(HOUR)) {
    await store.refresh();
    if (hour % 24 !== 23) continue;
    await store.digests.record(
      'news',
      (await store.digests.rank('news')).events.map(({ event_id }) => event_id),
    );
    pages.push((await store.sql('PRAGMA page_count'))[0].page_count);
  }
  if (process.env.STRESS) console.log('pages every 30 days:', pages.filter((_, day) => day % 30 === 29).join(' '));
  expect(pages.at(-1)).toBeLessThanOrEqual(pages[Math.floor(DAYS / 2)] * 1.05);
  expect(root.list(ARCHIVES)).toHaveLength(10);
});
