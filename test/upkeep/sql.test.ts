import { expect, test } from 'vitest';
import { dataRoot } from '../helpers/root.js';

test('a blob comes back as hex', async () => {
  expect(await (await dataRoot().open()).sql("SELECT x'00ff' AS bytes")).toEqual([{ bytes: '00ff' }]);
});
