// Installs the package outside the checkout. Needs the npm registry, git, Python 3 and the sqlite3 shell.
import { cpSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { PROJECT, start } from '../helpers/command.js';
import { feedOf } from '../helpers/feeds.js';
import { dataRoot } from '../helpers/root.js';
import { feedServer } from '../helpers/server.js';

const { devDependencies } = JSON.parse(readFileSync(`${PROJECT}package.json`, 'utf8'));

async function sh(cwd, program, ...args) {
  const { code, stdout, stderr } = await start(program, args, { cwd }).done;
  expect(code, `${program} ${args.join(' ')}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

const ORIGINS = {
  'a tarball': async (folder) =>
    `./${(await sh(PROJECT, 'npm', 'pack', '--silent', '--pack-destination', folder)).trim().split('\n').pop()}`,
  // This is the last commit, not the working tree.
  'a git URL': async () => `git+${pathToFileURL(PROJECT)}`,
};

test.each(Object.keys(ORIGINS))('from %s, the command and the examples work', async (origin) => {
  const app = dataRoot();
  const run = (...args) => sh(app.path, ...args);
  app.write('package.json', { type: 'module', private: true });
  await run(
    'npm',
    'install',
    await ORIGINS[origin](app.path),
    ...['typescript', '@types/node'].map((name) => `${name}@${devDependencies[name]}`),
  );

  const root = dataRoot();
  const server = await feedServer({ '/feed': feedOf('one', '芯片') });
  await run('node_modules/.bin/skrya-store', '--data-root', root.path, 'source', 'add', 'ai', server.url());
  expect(await run('node_modules/.bin/skrya-store', '--data-root', root.path, 'refresh')).toContain('2 new items');

  cpSync(`${PROJECT}examples/agent.ts`, app.file('agent.ts'));
  await run(
    'node_modules/.bin/tsc',
    '--strict',
    '--skipLibCheck',
    '--module',
    'nodenext',
    '--types',
    'node',
    'agent.ts',
  );
  const digest = await run('node', 'agent.js', root.path);
  expect(digest).toMatch(/A search result.*The story of one.*✅ 2 个源正常/s);
  expect(await run('node', 'agent.js', root.path)).toBe(digest);

  expect(await run('python3', `${PROJECT}examples/read_exports.py`, root.path, 'ai')).toContain(
    '3 events, all with the right hashes',
  );
  const tables = (await run('sqlite3', root.file('store.sqlite'), '.tables')).trim().split(/\s+/);
  await run('sqlite3', root.file('store.sqlite'), ...tables.map((table) => `SELECT count(*) FROM ${table}`));
});
