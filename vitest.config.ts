import { defineConfig } from 'vitest/config';

const project = (name: string, include: string[], more = {}) => ({
  test: {
    name,
    include,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    setupFiles: ['test/helpers/setup.ts'],
    ...more,
  },
});

export default defineConfig({
  test: {
    // Vitest would leave one of two cores idle.
    maxWorkers: '100%',
    projects: [
      // `npm test`: needs nothing but this checkout.
      project('product', ['test/**/*.test.ts'], { exclude: ['test/{corpus,browser,package,postgres}/**'] }),
      // The features again, on a private server. What is left out is about parsing, or about the SQLite file.
      project('postgres', ['test/**/*.test.ts'], {
        exclude: [
          'test/{corpus,browser,package,storage,reliability,util,feed,fetch}/**',
          'test/{docs,upkeep/loss,digests/month}.test.ts',
        ],
        globalSetup: ['test/postgres/server.mjs'],
      }),
      project('corpus', ['test/corpus/*.test.ts']),
      project('browser', ['test/browser/*.test.ts']),
      project('package', ['test/package/*.test.ts'], { testTimeout: 1_200_000 }),
      project('stress', ['test/reliability/*.test.ts'], { env: { STRESS: '1' }, testTimeout: 3_600_000 }),
    ],
  },
});
