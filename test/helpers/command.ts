import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url));
export const COMMAND = `${PROJECT}bin/skrya-store.cjs`;

/** Starts a process. `done` resolves to how it ended and what it printed. */
export function start(program, args, { input = '', env = {}, cwd = PROJECT } = {}) {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env } });
  onTestFinished(() => void child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  child.stdin.on('error', () => {}).end(input);
  const done = once(child, 'close').then(([code, signal]) => ({
    code,
    signal,
    ...output,
    json: () => JSON.parse(output.stdout),
  }));
  return { child, output, done };
}

export const startCommand = (root, args, options = {}) =>
  start(process.execPath, [COMMAND, '--data-root', root.path, ...args], {
    ...options,
    env: { SKRYA_DATABASE_URL: root.databaseUrl, ...options.env },
  });

/** Runs the built command to its end. */
export const command = (root, args, options = {}) =>
  startCommand(root, typeof args === 'string' ? args.split(' ') : args, options).done;

/** Starts `serve` on a free port. */
export async function service(root, options = {}) {
  const running = startCommand(root, ['serve', '--port', '0', '--json'], options);
  await Promise.race([
    once(running.child.stdout, 'data'),
    running.done.then(({ stderr }) => Promise.reject(new Error(stderr))),
  ]);
  return {
    ...running,
    url: JSON.parse(running.output.stdout).url,
    async logged(text) {
      while (!running.output.stderr.includes(text)) await once(running.child.stderr, 'data');
    },
  };
}
