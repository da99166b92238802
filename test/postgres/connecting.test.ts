import { chownSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { connectionOptions } from '../../src/storage/postgres/connection-options.js';
import { causeOf } from '../../src/storage/postgres/errors.js';
import { selfSigned } from '../helpers/certificate.js';
import { command } from '../helpers/command.js';
import { dataRoot } from '../helpers/root.js';
import { listen } from '../helpers/server.js';
import { SERVER_USER, startPostgres } from './server.mjs';

const query = (databaseUrl) => command(Object.assign(dataRoot([]), { databaseUrl }), ['sql', 'SELECT 1']);

async function expectAdvice(url, advice) {
  const { code, stderr } = await query(url);
  expect([code, stderr.trim().split('\n')]).toEqual([1, [expect.stringContaining(advice)]]);
}

test('a private CA gives one line of advice, and the advice works', async () => {
  const server = await startPostgres();
  onTestFinished(server.remove);
  await expectAdvice(`${server.url}?sslmode=require`, 'sslmode=disable');
  server.stop();
  const { key, cert } = selfSigned('localhost');
  const files = {
    'server.key': key,
    'server.crt': cert,
    'postgresql.auto.conf': 'ssl = on',
    'pg_hba.conf': 'hostssl all all 127.0.0.1/32 scram-sha-256',
  };
  for (const [name, text] of Object.entries(files)) {
    const path = join(server.folder, 'data', name);
    writeFileSync(path, text, { mode: 0o600 });
    if (SERVER_USER.uid) chownSync(path, SERVER_USER.uid, SERVER_USER.gid);
  }
  server.start();
  const ca = `sslrootcert=${join(server.folder, 'data/server.crt')}`;
  const byName = server.url.replace('127.0.0.1', 'localhost');

  for (const mode of ['require', 'prefer', 'verify-ca', 'verify-full&sslrootcert=system'])
    await expectAdvice(`${byName}?sslmode=${mode}`, 'sslrootcert=/path');
  await expectAdvice(byName, 'add sslmode=verify-full');
  await expectAdvice(`${byName}?${ca}.missing`, 'Check the files');
  await expectAdvice(`${server.url}?sslmode=require&${ca}`, 'sslmode=verify-ca');
  for (const url of [
    `${byName}?sslmode=require&${ca}`,
    `${server.url}?sslmode=verify-ca&${ca}`,
    `${server.url}?sslmode=no-verify`,
    `${server.url}?sslmode=require&uselibpqcompat=true`,
  ])
    expect(await query(url)).toMatchObject({ code: 0, stderr: '' });
});

test('connect_timeout waits for a paused database, after a host without it has given up', async () => {
  const url = new URL(dataRoot().databaseUrl);
  const serverPort = Number(url.port);
  const held = [];
  let isPaused = true;
  const pass = (socket) => socket.pipe(connect(serverPort, '127.0.0.1').on('error', () => {})).pipe(socket);
  const proxy = createServer((socket) => {
    socket.on('error', () => {});
    if (isPaused) held.push(socket);
    else pass(socket);
  });
  url.port = String(await listen(proxy));

  const patient = dataRoot().open({ databaseUrl: `${url}&connect_timeout=60` });
  await expect.poll(() => held.length, { timeout: 30_000 }).toBe(1);
  await expectAdvice(url.href, 'connect_timeout=30');
  isPaused = false;
  for (const socket of held) pass(socket);
  expect(await (await patient).sql('SELECT 1 AS n')).toEqual([{ n: 1 }]);
});

test('connect_timeout is in seconds, and 0 is no limit', () => {
  const timeoutOf = (value) => connectionOptions(`postgres://me@/db?host=/run&connect_timeout=${value}`).timeoutMs;
  expect(['15', '0', '-1', '', '9999999999'].map(timeoutOf)).toEqual([15_000, 0, 0, 4000, 2 ** 31 - 1]);
  expect(() => timeoutOf('15s')).toThrow('number of seconds');
});

test('a password that a server does quote is masked', () => {
  expect(causeOf(new Error('no login with s3cr#t'), 'postgres://me:s3cr%23t@db.example/db')).toBe(
    'no login with ***',
  );
});
