import fc from 'fast-check';
import { afterEach, vi } from 'vitest';

// Tests talk to loopback only, whatever proxy or data root the machine has.
for (const name of Object.keys(process.env)) {
  if (/^(?:(?:https?|no)_proxy|SKRYA_.*|NO_COLOR|FORCE_COLOR)$/i.test(name)) delete process.env[name];
}

fc.configureGlobal({ seed: 20260517, numRuns: process.env.STRESS ? 20_000 : 300 });

// Files share a process, so no test may leave anything for the next, not even one that fails halfway.
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
});
