import { expect, test } from 'vitest';
import { dataRoot } from '../helpers/root.js';

test('a backup may take the place of an empty file, such as mktemp makes', async () => {
  const root = dataRoot([]);
  expect((await (await root.open()).backup(root.write('copy', ''))).bytes).toBeGreaterThan(0);
});
