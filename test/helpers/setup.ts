import fc from 'fast-check';

// Tests talk to loopback only, whatever proxy or data root the machine has.
for (const name of Object.keys(process.env)) {
  if (/^(?:(?:https?|no)_proxy|SKRYA_.*|NO_COLOR|FORCE_COLOR)$/i.test(name)) delete process.env[name];
}

fc.configureGlobal({ seed: 20260517, numRuns: process.env.STRESS ? 20_000 : 300 });
