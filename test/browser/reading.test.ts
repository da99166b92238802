import { expect, test } from 'vitest';
import { headlines } from '../helpers/briefing.js';
import { service } from '../helpers/command.js';
import { dataRoot } from '../helpers/root.js';
import { feedServer } from '../helpers/server.js';
import { open } from './browser.js';

test.each([true, false])(
  'read, mute, boost, follow, look back and search; with script: %s',
  async (javaScriptEnabled) => {
    const outlets = {
      Courier: ['Ferry strike strands thousands of commuters', 'Bitcoin climbs again'],
      Herald: ['Thousands of commuters stranded by ferry strike', 'A battery that charges in minutes'],
    };
    const server = await feedServer(
      Object.fromEntries(
        Object.entries(outlets).map(([id, titles]) => [`/${id}`, headlines(id, titles, Date.now())]),
      ),
    );
    const root = dataRoot(Object.keys(outlets).map((id) => ({ id, url: server.url(`/${id}`) })));
    await (await root.open()).refresh();
    const { page, click, says, text, save } = await open((await service(root)).url, { javaScriptEnabled });
    const shows = (pattern) => expect.poll(text).toMatch(pattern);
    async function addRule(words, action) {
      const field = page.getByLabel(`${action} items with the words`).last();
      await field.fill(words);
      await field.press('Enter');
    }

    await click("Read today's digest", 'link');
    await shows(/Ferry strike.*Also in Herald.*2 outlets/s);
    await save('digest');
    await addRule('bitcoin', 'Mute');
    await says(/mute rule.*hits 1.*Bitcoin/s);
    await addRule('battery', 'Boost');
    await says(/boost rule.*hits 1.*battery/s);
    await shows(/Muted by your rules: 1.*rule battery ×2/s);
    await click('Mark as read');
    await says(/Entries: 2/);

    await click('Past digests', 'link');
    await page.locator('li a:has(time)').click();
    await shows(/A battery that charges/);
    await click('Rules', 'link');
    await click('Remove: bitcoin');
    await says(/removed/);
    await click('Threads', 'link');
    await page.getByLabel('A phrase').fill('ferry strike');
    await click('Follow');
    await click('ferry strike', 'link');
    await shows(/strands thousands/);
    await click('Search', 'link');
    await page.getByRole('searchbox').fill('bitcoin');
    await click('Search');
    await shows(/Bitcoin climbs again/);
  },
);
