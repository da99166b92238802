// Installs the package and its optional peer, and loads a real model. Needs the npm registry and huggingface.co.
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { headlines } from '../helpers/briefing.js';
import { PROJECT, start } from '../helpers/command.js';
import { dataRoot } from '../helpers/root.js';
import { closedPort, feedServer } from '../helpers/server.js';

const MODEL = 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2';
const TITLES = ['海港重新开放', '船厂解雇三百名工人', 'New bridge opens to cyclists', 'Bakery wins a prize'];

test('the error names the command that installs the peer, and the model then works in two languages', async () => {
  const [app, root] = [dataRoot(), dataRoot()];
  const run = (program, args, env = {}) =>
    start(program, args, { cwd: app.path, env: { XDG_CACHE_HOME: app.file('cache'), ...env } }).done;
  const store = (args, env?) => run('node_modules/.bin/skrya-store', ['--data-root', root.path, ...args], env);
  app.write('package.json', { private: true });
  const packed = await run('npm', ['pack', '--silent', PROJECT]);
  expect(await run('npm', ['install', `./${packed.stdout.trim().split('\n').pop()}`])).toMatchObject({ code: 0 });
  expect(existsSync(app.file('node_modules/@huggingface'))).toBe(false);

  const server = await feedServer({ '/feed': headlines('a', TITLES) });
  root.setSources([{ id: 'a', url: server.url() }]);
  root.write('store.json', { embeddings: { model: MODEL } });
  expect(await store(['refresh'])).toMatchObject({ code: 0, stderr: expect.stringContaining('is not installed') });
  const { code, stderr } = await store(['embed']);
  expect(code).toBe(1);
  expect(await run('sh', ['-c', stderr.match(/Run "(.*?)"/)[1]])).toMatchObject({ code: 0 });

  expect((await store(['embed', '--json'])).json()).toMatchObject({ embedded: TITLES.length, warnings: [] });
  const offline = { HF_ENDPOINT: `http://127.0.0.1:${await closedPort()}` };
  const best = async (words) =>
    (await store(['search', words, '--meaning', '--json'], offline)).json().events[0].title;
  expect(await best('layoffs')).toBe(TITLES[1]);
  expect(await best('自行车')).toBe(TITLES[2]);
});
