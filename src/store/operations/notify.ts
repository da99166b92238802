import type { Store } from '../api.js';
import type { Operations } from '../operation.js';

export const operations: Operations<Store['notify']> = {
  test: async (context) => (await import('../../notify/send.js')).sendSample(context),
};
