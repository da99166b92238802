// A host's own side of a conflict: where it is kept, and how it is published after all.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { SharedFiles } from '../storage/storage.js';
import { describeProblem, StoreError } from '../util/errors.js';
import { replaceFile } from '../util/files/atomic.js';
import { readConfigText, readingConfig } from '../util/files/json-file.js';
import type { Host } from './mistakes.js';
import { modifiedMsOf } from './notes.js';
import type { FilePlan } from './plan.js';
import { obstacleIn } from './plan.js';
import { pathBeside, publish } from './transfer.js';

const CONFLICT = /^(.+)\.conflict-\w+\.json$/;

/** The files that are kept in a folder, each with the name of the one that it is a version of. */
export function conflictsIn(folder: string): { path: string; name: string }[] {
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const [, base] = CONFLICT.exec(name) ?? [];
    return base ? { path: join(folder, name), name: `${base}.json` } : [];
  });
}

/** The file that has this host's side: the one in use, if it could not be moved aside. */
function ownSideOf({ action, path, name }: FilePlan): string | undefined {
  if (action === 'conflict' || action === 'keep' || action === 'withhold') return path;
  const kept = conflictsIn(dirname(path)).filter((it) => it.name === name);
  if (kept.length <= 1) return kept[0]?.path;
  throw new StoreError(
    'conflict',
    `${path} has ${kept.length} conflict files beside it. Delete all but the one to publish.`,
  );
}

function publishableText(host: Host, plan: FilePlan, path: string): string {
  const text = readingConfig(path, () => readConfigText(path)) ?? '';
  const obstacle = obstacleIn(host, plan, plan.path, text);
  if (!obstacle) return text;
  const causes =
    'mistakes' in obstacle
      ? obstacle.mistakes.map(describeProblem)
      : [`Line ${obstacle.credentialLine} has a credential typed into it`];
  throw new StoreError('config', `${path} cannot be published. ${causes[0]}`);
}

/** The revision that it replaces is kept beside the file. Resolves to the paths of those that it published. */
export async function publishOwnSides(host: Host, files: SharedFiles, plans: FilePlan[]): Promise<string[]> {
  const sides = plans.flatMap((plan) => {
    const from = ownSideOf(plan);
    return from ? { plan, from, text: publishableText(host, plan, from) } : [];
  });
  for (const { plan, from, text } of sides) {
    const replaced = await files.content(plan);
    if (replaced !== null) replaceFile(pathBeside(plan.path, 'replaced', replaced), replaced);
    if (from !== plan.path) replaceFile(plan.path, text);
    await publish(host.root, files, { ...plan, text, modifiedMs: modifiedMsOf(plan.path) });
    if (from !== plan.path) rmSync(from);
  }
  return sides.map(({ plan }) => plan.path);
}
