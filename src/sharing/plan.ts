// What a host is to do about each of its configuration files.
import { join } from 'node:path';
import { topicPaths } from '../config/data-root.js';
import type { FileKey, FileState } from '../storage/rows/shared-files.js';
import { REMOVED, ROOT } from '../storage/rows/shared-files.js';
import type { ConfigProblem } from '../util/errors.js';
import { readConfigText, Unreadable } from '../util/files/json-file.js';
import { fingerprint } from '../util/hashes.js';
import { lineWithCredential } from './credentials.js';
import type { FileAction } from './decide.js';
import { decide } from './decide.js';
import type { Host } from './mistakes.js';
import { mistakesIn } from './mistakes.js';
import { modifiedMsOf, readNote } from './notes.js';

const TOPIC_FILES = ['topic.json', 'sources.json', 'rules.json', 'thread-seeds.json'];

export interface FilePlan extends FileKey {
  path: string;
  text: string | null;
  modifiedMs: number;
  shared: FileState | undefined;
  /** `withhold` is for a change that must not be published, and `keep` for settings that conflict. */
  action: FileAction | 'withhold' | 'keep';
  obstacle?: Obstacle;
}

/** Why a text cannot be published. */
export type Obstacle = { mistakes: ConfigProblem[] } | { credentialLine: number };

export function obstacleIn(host: Host, key: FileKey, path: string, text: string): Obstacle | undefined {
  const mistakes = mistakesIn(host, key, path, text);
  if (mistakes.length > 0) return { mistakes };
  const credentialLine = lineWithCredential(text, key.topic_id === ROOT);
  return credentialLine === null ? undefined : { credentialLine };
}

function planFile(host: Host, key: FileKey, path: string, shared: FileState | undefined): FilePlan {
  const modifiedMs = modifiedMsOf(path);
  const text = readConfigText(path);
  const own = text === null ? null : { hash: fingerprint(text), modifiedMs };
  const action = decide(own, shared, readNote(host.root, key));
  const plan = { ...key, path, text, modifiedMs, shared, action };
  if (text === null || (action !== 'publish' && action !== 'conflict')) return plan;
  // The folder of a removed topic goes aside whole, whatever is in it.
  if (action === 'conflict' && shared?.hash === REMOVED) return plan;
  const obstacle = obstacleIn(host, key, path, text);
  if (obstacle) return { ...plan, action: 'withhold', obstacle };
  return key.topic_id === ROOT && action === 'conflict' ? { ...plan, action: 'keep' } : plan;
}

export function planTopic(host: Host, topic_id: string, states: FileState[]): FilePlan[] {
  const folder = topic_id === ROOT ? host.root : topicPaths(host.root, topic_id).folder;
  const names = topic_id === ROOT ? ['store.json'] : TOPIC_FILES;
  return names.flatMap((name) => {
    const shared = states.find((it) => it.name === name);
    try {
      return planFile(host, { topic_id, name }, join(folder, name), shared);
    } catch (error) {
      // Whoever reads the file reports that. The other hosts go on with the last good one.
      if (error instanceof Unreadable) return [];
      throw error;
    }
  });
}
