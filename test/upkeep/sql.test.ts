import { expect, test } from 'vitest';
import { dataRoot, ON_POSTGRES } from '../helpers/root.js';

test('a blob comes back as hex', async () => {
  const blob = ON_POSTGRES ? "decode('00ff', 'hex')" : "x'00ff'";
  expect(await (await dataRoot().open()).sql(`SELECT ${blob} AS bytes`)).toEqual([{ bytes: '00ff' }]);
});
