import { expect, test } from 'vitest';
import { letOthersRun } from '../../src/util/event-loop.js';

test('two callers go on in separate turns of the event loop', async () => {
  const order = [];
  async function work(name: string) {
    await letOthersRun();
    order.push(name);
    setImmediate(() => order.push('a later turn'));
  }
  await Promise.all([work('first'), work('second')]);
  expect(order).toEqual(['first', 'a later turn', 'second']);
});
