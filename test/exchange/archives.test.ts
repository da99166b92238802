import { expect, test } from 'vitest';
import { dataRoot } from '../helpers/root.js';

test('a topic with no events gets no archive', async () => {
  const store = await dataRoot([]).open();
  expect((await store.export()).exports).toMatchObject([{ events: 0, archive_file: null }]);
});
