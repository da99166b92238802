import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const COMMAND = fileURLToPath(new URL('../bin/skrya-store.cjs', import.meta.url));
const PEAK_MEMORY = fileURLToPath(new URL('peak-memory.cjs', import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), 'skrya-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

// Extra certificates add tens of milliseconds to every start of Node, which would flatter the start-up ratio.
const { NODE_EXTRA_CA_CERTS, ...plainEnvironment } = process.env;
export const ENVIRONMENT = plainEnvironment;

/** The PostgreSQL URL of each data root that has one. */
export const DATABASE_URLS = new Map();

export const newFolder = () => mkdtempSync(join(scratch, 'run-'));
export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
export const median = (values) => percentile(values, 0.5);

/** A data root. `topics` maps each name to its feeds' URLs. */
export function dataRoot(topics, extraKeys = {}) {
  const root = newFolder();
  for (const [topic, urls] of Object.entries(topics)) {
    mkdirSync(join(root, 'topics', topic), { recursive: true });
    const sources = urls.map((url, i) => ({ id: `feed-${i}`, url, ...extraKeys }));
    writeFileSync(join(root, 'topics', topic, 'sources.json'), JSON.stringify({ sources }));
  }
  return root;
}

/** Runs a whole process, and times it from spawn to exit. */
export async function timed(program, args, env = {}) {
  const began = performance.now();
  const child = spawn(program, args, { env: { ...ENVIRONMENT, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
  const output = { stdout: [], stderr: [] };
  for (const name of Object.keys(output)) child[name].on('data', (chunk) => output[name].push(chunk));
  const [code] = await once(child, 'close');
  const [stdout, stderr] = Object.values(output).map((chunks) => Buffer.concat(chunks).toString());
  if (code !== 0) throw new Error(`${program} ${args.join(' ')} exited with ${code}: ${stderr}`);
  return { seconds: (performance.now() - began) / 1000, stdout, stderr };
}

/** One run of the command with `--json`, with its peak memory and the bytes that it wrote to files. */
export async function timedCommand(root, ...words) {
  const args = ['-r', PEAK_MEMORY, COMMAND, ...words, '--json', '--data-root', root];
  const { seconds, stdout, stderr } = await timed(process.execPath, args, {
    SKRYA_DATABASE_URL: DATABASE_URLS.get(root) ?? '',
  });
  const [, peak, written] = /peak (\d+) written (\d+)/.exec(stderr).map(Number);
  return { seconds, stdout, megabytes: peak / 1024, written: written - Buffer.byteLength(stdout) };
}

/** One `refresh --force`. It fails unless the run did the work: `expected` counts outcomes and new items. */
export async function timedRefresh(root, expected) {
  const { seconds, stdout, megabytes } = await timedCommand(root, 'refresh', '--force');
  const { results } = JSON.parse(stdout);
  for (const [what, count] of Object.entries(expected)) {
    const found = results.reduce(
      (sum, result) => sum + (what === 'new' ? result.new : Number(result.outcome === what)),
      0,
    );
    if (found !== count) throw new Error(`Expected ${count} ${what}, and got ${found}`);
  }
  return { seconds, megabytes };
}

export async function repeat(times, work) {
  const results = [];
  for (let i = 0; i < times; i++) results.push(await work(i));
  return results;
}

export async function milliseconds(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

export function report(name, value, detail = '') {
  console.log(`${name.padEnd(56)}${value.toFixed(value < 20 ? 2 : 0).padStart(7)}  ${detail}`);
}
