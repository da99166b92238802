import { expect, test } from 'vitest';
import { ruleSchema } from '../../src/config/rules-file.js';

test.each(['name', '_comment', 'why'])('a rule with the remark "%s" applies as it would without', (key) => {
  const rule = { id: 'm', match: 'bitcoin', action: 'mute' };
  expect(ruleSchema.parse({ ...rule, [key]: 'Too much of it' })).toEqual({ ...rule, in: 'text' });
});
