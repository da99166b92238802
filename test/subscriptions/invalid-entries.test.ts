import { expect, test } from 'vitest';
import { dataRoot, SOURCES } from '../helpers/root.js';

test('entries that were never usable are listed apart, with secrets masked', async () => {
  const store = await dataRoot([
    { id: 'late', url: 'a.xml', ttl_seconds: 'soon' },
    'https://a.example/?token=hush',
  ]).open();
  expect(await store.status()).toMatchObject({
    sources: [],
    invalid: [
      { source_id: 'late', standing: 'invalid', mistakes: [{ field: 'ttl_seconds' }] },
      { name: 'https://a.example/?token=***', standing: 'invalid' },
    ],
  });
});

test('removing an entry with no id twice does not take the next one', async () => {
  const root = dataRoot([{ url: 'a.xml' }, { url: 'b.xml' }]);
  const store = await root.open();
  const [{ source_id }] = (await store.status()).invalid;
  await store.sources.remove('news', source_id);
  await expect(store.sources.remove('news', source_id)).rejects.toMatchObject({ code: 'not_found' });
  expect(root.json(SOURCES).sources).toEqual([{ url: 'b.xml' }]);
});
