import type { Command } from 'commander';
import type { StoreOptions } from '../context/options.js';
import type { Store } from '../store/api.js';
import { openStore } from '../store/store.js';
import { type ConfigProblem, describeProblem, type StoreErrorCode } from '../util/errors.js';
import { firstLines } from '../util/text.js';
import { ProgressLine, warn } from './terminal.js';

export const EXIT = { done: 0, failed: 1, usage: 2, unhealthy: 3 } as const;

export const exitCodeFor = (code: StoreErrorCode): number =>
  ['invalid_input', 'config', 'not_found', 'conflict', 'too_large'].includes(code) ? EXIT.usage : EXIT.failed;

/** Adds a command whose help ends with examples. */
export function define(parent: Command, usage: string, description: string, ...examples: string[]): Command {
  const lines = examples.map((example) => `  skrya-store ${example}`).join('\n');
  return parent.command(usage).description(description).addHelpText('after', `\nExamples:\n${lines}`);
}

/**
 * On a machine with memory to spare, V8 lets garbage grow to four times the live heap, which is 70 MB in a large
 * refresh. This waits until a run proves long: modules load more slowly once any flag has been changed.
 */
function limitHeapGrowth(): void {
  setTimeout(async () => (await import('node:v8')).setFlagsFromString('--heap-growing-percent=30'), 700).unref();
}

/** Opens the store for `work`. SIGINT and SIGTERM fire the signal, so that leases are freed; a second one kills. */
export async function withStore<T>(
  command: Command,
  options: StoreOptions,
  work: (store: Store, signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const stop = new AbortController();
  limitHeapGrowth();
  const store = await openStore({
    ...options,
    dataRoot: command.optsWithGlobals().dataRoot,
    signal: stop.signal,
  });
  const onSignal = (): void => {
    process.off('SIGINT', onSignal).off('SIGTERM', onSignal);
    stop.abort();
  };
  process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
  try {
    for (const warning of store.warnings) warn(`warning: ${warning}`);
    return await work(store, stop.signal);
  } finally {
    await store.close();
  }
}

/** Runs one call of the library, and prints its result as JSON or through `view`. */
export async function run<T extends object>(
  command: Command,
  call: (store: Store) => Promise<T>,
  view: (result: T) => string[],
  exitCode: (result: T) => number = () => EXIT.done,
): Promise<void> {
  const progress = new ProgressLine();
  const onProgress: StoreOptions['onProgress'] = ({ done, total, result }) =>
    progress.show(`${done}/${total} ${result.source_id}`);
  const told = new Set<string>();
  const work = (store: Store): Promise<T> => {
    for (const warning of store.warnings) told.add(warning);
    return call(store);
  };
  const result = await withStore(command, { onProgress }, work).finally(() => progress.clear());
  print(command, result, view, exitCode(result), told);
}

/** `told` are the warnings that have been printed already. */
export function print<T extends object>(
  command: Command,
  result: T,
  view: (result: T) => string[],
  exitCode: number = EXIT.done,
  told = new Set<string>(),
): void {
  const { problems = [], warnings = [] } = result as { problems?: ConfigProblem[]; warnings?: string[] };
  const output = command.optsWithGlobals().json
    ? JSON.stringify(result, null, process.stdout.isTTY ? 2 : 0)
    : view(result).join('\n');
  if (output) process.stdout.write(`${output}\n`);
  for (const warning of firstLines(warnings.filter((it) => !told.has(it)))) warn(`warning: ${warning}`);
  for (const problem of problems) warn(`error: ${describeProblem(problem)}`);
  process.exitCode = problems.length > 0 ? EXIT.usage : exitCode;
}

/** Collects an option that may be given several times. */
export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];
