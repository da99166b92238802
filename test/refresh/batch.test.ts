import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { batched } from '../../src/refresh/batch.js';

test('jobs past the limit go in later batches, and each gets its own result', async () => {
  const batches = [];
  const double = batched(async (jobs: number[]) => {
    batches.push(jobs);
    return jobs.map((job) => 2 * job);
  }, 2);
  expect(await Promise.all([1, 2, 3].map(double))).toEqual([2, 4, 6]);
  expect(batches).toEqual([[1, 2], [3]]);
});

test('a fault fails the jobs that wait too, so that each batch does not meet it again', async () => {
  let runs = 0;
  const fail = batched(() => Promise.reject(new Error(`Run ${++runs}`)), 1);
  expect(await Promise.all([1, 2].map((job) => fail(job).catch(({ message }) => message)))).toEqual([
    'Run 1',
    'Run 1',
  ]);
});

test('other work that needs several turns of the event loop is done between two batches', async () => {
  const order = [];
  async function otherWork() {
    for (let turn = 0; turn < 5; turn++) await nextTurn();
    order.push('other');
  }
  const run = batched(async (jobs: string[]) => {
    order.push(...jobs);
    if (order.length === 1) void otherWork();
    return jobs;
  }, 1);
  await Promise.all(['first', 'second'].map(run));
  expect(order).toEqual(['first', 'other', 'second']);
});
