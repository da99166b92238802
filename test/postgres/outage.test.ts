import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { command, service } from '../helpers/command.js';
import { feedOf } from '../helpers/feeds.js';
import { dataRoot, LATEST } from '../helpers/root.js';
import { feedServer, gate, listen } from '../helpers/server.js';
import { freePort, PASSWORD, psql, SERVER_USER, startPostgres } from './server.mjs';

const EVENTUALLY = { timeout: 30_000 };

async function ownServer() {
  const server = await startPostgres();
  onTestFinished(server.remove);
  return server;
}

test('the server goes down in mid-refresh: nobody is blamed, and serve resumes by itself', async () => {
  const postgres = await ownServer();
  const feeds = await feedServer({ '/feed': gate() });
  const root = Object.assign(dataRoot([{ id: 'a', url: feeds.url() }]), { databaseUrl: postgres.url });
  const serve = await service(root);
  const health = async () => (await fetch(`${serve.url}/healthz`)).status;
  await feeds.seen('/feed');
  postgres.stop();
  feeds.routes['/feed'].open(feedOf('lost'));
  await expect.poll(health, EVENTUALLY).toBe(503);
  const refused = await command(root, 'status');
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/Cannot use PostgreSQL.*ECONNREFUSED/) });

  feeds.routes['/feed'] = feedOf('one');
  postgres.start();
  await expect.poll(health, EVENTUALLY).toBe(200);
  psql(postgres.url, "UPDATE source SET refresh_locked_until = '2000-01-01T00:00:00Z'");
  await expect.poll(() => root.json(LATEST).events.length, EVENTUALLY).toBe(1);
  expect(psql(postgres.url, "SELECT string_agg(outcome, ',') FROM fetch_log")).toBe('fetched');
  expect(serve.output.stderr + refused.stderr).not.toContain(PASSWORD);
});

test('a server that says nothing, a wrong password and a broken URL are errors without the password', async () => {
  const silent = await listen(createServer());
  const cases = {
    [`postgres://me:hunter2x@127.0.0.1:${silent}/db`]: 'timeout',
    [process.env.TEST_POSTGRES_URL.replace(PASSWORD, 'hunter2x')]: 'password authentication failed',
    'postgres://me:1/hunter2x@127.0.0.1/db': '%2F',
    'postgres://me@127.0.0.1/db&password=hunter2x': 'must look like',
    'mysql://me:hunter2x@127.0.0.1/db': 'must look like',
  };
  for (const [databaseUrl, cause] of Object.entries(cases)) {
    const { message } = await dataRoot()
      .open({ databaseUrl })
      .catch((error) => error);
    expect(message).toContain(cause);
    expect(message).not.toContain('hunter2x');
  }
});

test('it works through PgBouncer in transaction mode', async () => {
  const postgres = await ownServer();
  const port = await freePort();
  const settings = {
    listen_addr: '127.0.0.1',
    listen_port: port,
    unix_socket_dir: '',
    auth_type: 'scram-sha-256',
    auth_file: 'users',
    pool_mode: 'transaction',
    default_pool_size: 2,
  };
  const lines = Object.entries(settings).map(([key, value]) => `${key} = ${value}`);
  writeFileSync(join(postgres.folder, 'users'), `"skrya" "${PASSWORD}"`);
  writeFileSync(
    join(postgres.folder, 'bouncer.ini'),
    ['[databases]', `* = host=127.0.0.1 port=${postgres.port}`, '[pgbouncer]', ...lines].join('\n'),
  );
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const bouncer = spawn('pgbouncer', ['bouncer.ini'], {
    ...SERVER_USER,
    cwd: postgres.folder,
    env,
    stdio: 'ignore',
  });
  onTestFinished(() => void bouncer.kill('SIGKILL'));
  const databaseUrl = postgres.url.replace(`:${postgres.port}/`, `:${port}/`);
  await expect.poll(() => psql(databaseUrl, 'SELECT 1'), EVENTUALLY).toBe('1');

  const feeds = await feedServer({ '/a': feedOf('one'), '/b': feedOf('芯片') });
  const roots = [1, 2, 3].map(() =>
    Object.assign(dataRoot(['a', 'b'].map((id) => ({ id, url: feeds.url(`/${id}`) }))), { databaseUrl }),
  );
  const stores = await Promise.all(roots.map((root) => root.open()));
  await Promise.all(stores.map((store) => store.refresh()));
  expect([feeds.requests.length, (await stores[0].search('芯片')).events.length]).toEqual([2, 1]);
  expect((await stores[1].backup(roots[1].file('backup.sqlite'))).bytes).toBeGreaterThan(0);
});
