// A private PostgreSQL server in a temporary folder. Its programs are found through PG_BIN, or where Debian puts them.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const DEBIAN = '/usr/lib/postgresql';
const BIN =
  process.env.PG_BIN ?? (existsSync(DEBIAN) ? join(DEBIAN, readdirSync(DEBIAN).sort().at(-1), 'bin') : '');
export const PASSWORD = 'pa55-w0rd-of-the-tests';
export const hasPostgres = existsSync(join(BIN, 'initdb'));

/** The server refuses to run as root. */
export const SERVER_USER = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

export function serverFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'skrya-postgres-'));
  if (SERVER_USER.uid) chownSync(folder, SERVER_USER.uid, SERVER_USER.gid);
  return folder;
}

export const psql = (url, statement) =>
  execFileSync(join(BIN, 'psql'), ['-qAt', '-v', 'ON_ERROR_STOP=1', '-c', statement, url], {
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim();

/** `settings` are the server's own options. Its locale sorts otherwise than by bytes, as most real ones do. */
export async function startPostgres(settings = '-c fsync=off') {
  const folder = serverFolder();
  const run = (program, ...args) =>
    execFileSync(join(BIN, program), ['-D', 'data', ...args], { ...SERVER_USER, cwd: folder, stdio: 'pipe' });
  const port = await freePort();
  writeFileSync(join(folder, 'password'), PASSWORD);
  run(
    'initdb',
    '-U',
    'skrya',
    '--pwfile=password',
    '-A',
    'scram-sha-256',
    '-E',
    'UTF8',
    '--no-sync',
    '--locale=C',
    '--locale-provider=icu',
    '--icu-locale=en',
  );
  const server = {
    port,
    folder,
    url: `postgres://skrya:${PASSWORD}@127.0.0.1:${port}/postgres`,
    start: () => run('pg_ctl', 'start', '-w', '-l', 'log', '-o', `-p ${port} -h 127.0.0.1 -k '' ${settings}`),
    /** As in a crash. */
    stop: () => run('pg_ctl', 'stop', '-w', '-m', 'immediate'),
    promote: () => run('pg_ctl', 'promote', '-w'),
    remove() {
      if (existsSync(join(folder, 'data/postmaster.pid'))) server.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
  server.start();
  return server;
}

/** An empty place for a store on the server at `url`. A schema is made far more quickly than a database. */
export function newDatabase(url) {
  const name = `s${crypto.randomUUID().replaceAll('-', '')}`;
  psql(url, `CREATE SCHEMA ${name}`);
  return `${url}?options=-csearch_path%3D${name}`;
}

/** For Vitest. */
export async function setup() {
  const server = await startPostgres('-c fsync=off -c max_connections=300');
  process.env.TEST_POSTGRES_URL = server.url;
  return server.remove;
}
