// Keeps a host's configuration files and the database's copies of them in step.
import { existsSync, readdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { moveTopicAside, topicPaths } from '../config/data-root.js';
import { entriesIn } from '../config/list-editor.js';
import { loadSettings } from '../config/settings.js';
import type { TopicFiles } from '../config/topic-files.js';
import type { ReadTx, SharedFiles, Storage, WriteTx } from '../storage/storage.js';
import { groupBy } from '../util/collections.js';
import type { ConfigProblem } from '../util/errors.js';
import { StoreError } from '../util/errors.js';
import { replaceFile } from '../util/files/atomic.js';
import { parseJson, readConfigText, Unreadable } from '../util/files/json-file.js';
import { fingerprint } from '../util/hashes.js';
import { hasCredential } from './credentials.js';
import type { FileAction } from './decide.js';
import { decide } from './decide.js';
import type { ConfigSharing, FileKey, FileState } from './types.js';
import { REMOVED } from './types.js';

const TOPIC_FILES = ['topic.json', 'sources.json', 'rules.json', 'thread-seeds.json'];
/** No topic has this id. */
const ROOT = '';
const REMEMBERED_REVISIONS = 50;
const CONFLICT = /^(.+)\.conflict-\w+\.json$/;

interface FilePlan extends FileKey {
  path: string;
  text: string | null;
  shared: FileState | undefined;
  /** `withhold` is for a change that has a credential in it, and `keep` for settings that conflict. */
  action: FileAction | 'withhold' | 'keep';
}

/** Throws for a file that would stop the other hosts. */
function checkUsable({ topic_id, name, path }: FilePlan, text: string): void {
  if (topic_id === ROOT) loadSettings(dirname(path), {});
  if (name === 'sources.json') entriesIn(text, 'sources');
}

function planFile(key: FileKey, path: string, shared: FileState | undefined): FilePlan {
  try {
    const text = readConfigText(path);
    const action = decide(text === null ? null : fingerprint(text), shared);
    const plan = { ...key, path, text, shared, action };
    if (text === null || (action !== 'publish' && action !== 'conflict')) return plan;
    // The folder of a removed topic goes aside whole, whatever is in it.
    if (action === 'conflict' && shared?.hash === REMOVED) return plan;
    checkUsable(plan, text);
    if (hasCredential(text, parseJson(text))) return { ...plan, action: 'withhold' };
    return key.topic_id === ROOT && action === 'conflict' ? { ...plan, action: 'keep' } : plan;
  } catch (error) {
    // Whoever reads the file reports that. The other hosts go on with the last good one.
    if (error instanceof Unreadable || error instanceof StoreError)
      return { ...key, path, text: null, shared, action: 'none' };
    throw error;
  }
}

async function publish(
  files: SharedFiles,
  { topic_id, name }: FileKey,
  before: FileState | undefined,
  content: string | null,
): Promise<void> {
  const hash = content === null ? REMOVED : fingerprint(content);
  const earlier = before ? [before.hash, ...before.earlier_hashes.split(' ')].slice(0, REMEMBERED_REVISIONS) : [];
  await files.publish({
    topic_id,
    name,
    revision: (before?.revision ?? 0) + 1,
    hash,
    earlier_hashes: earlier.join(' '),
    content,
  });
  await files.markSeen({ topic_id, name }, hash);
}

async function carryOut(files: SharedFiles, plan: FilePlan): Promise<void> {
  const { action, path, text, shared } = plan;
  if (action === 'publish') return publish(files, plan, shared, text);
  if (!shared || action === 'none' || action === 'withhold' || action === 'keep') return;
  if (action === 'conflict')
    renameSync(path, path.replace(/json$/, `conflict-${fingerprint(text ?? '').slice(0, 8)}.json`));
  if (action !== 'mark') replaceFile(path, (await files.content(plan)) ?? '');
  await files.markSeen(plan, shared.hash);
}

const problem = (file: string, message: string): ConfigProblem => ({ file, source: null, field: null, message });

function conflictsIn(folder: string): ConfigProblem[] {
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const [, base] = CONFLICT.exec(name) ?? [];
    const message = `has this host's side of a conflict: another host changed ${base}.json too, and its version is in use. Carry over what you need, and delete this file`;
    return base ? problem(join(folder, name), message) : [];
  });
}

const USE_A_VARIABLE = 'Put the credential in a SKRYA_SECRET_ variable on each host, and name that in the file';

function withheld({ path, shared }: FilePlan): ConfigProblem {
  const effect =
    shared && shared.hash !== REMOVED ? 'the last published version stays in use' : 'no other host has it';
  return problem(
    path,
    `has a credential typed into it, so it was not published, and ${effect}. ${USE_A_VARIABLE}`,
  );
}

/** A host may have settings of its own, so these are no errors. */
function settingsWarnings({ path, action }: FilePlan): string[] {
  if (action === 'withhold')
    return [`${path} has a credential typed into it, so it applies on this host only. ${USE_A_VARIABLE}.`];
  const advice = "Delete it to take the other hosts' settings, and then carry over what you need.";
  return action === 'keep'
    ? [`${path} differs from the published one, so it applies on this host only. ${advice}`]
    : [];
}

export class SharedConfig implements ConfigSharing {
  readonly keepsTopics = true;
  warnings: string[] = [];

  constructor(
    private readonly root: string,
    private readonly storage: Storage,
    private readonly topics: TopicFiles,
  ) {}

  /** Takes a lock only for a topic that has something to do. */
  async syncAll(): Promise<void> {
    const states = groupBy(
      await this.storage.read(async (tx) => (await tx.sharedFiles?.states()) ?? []),
      (it) => it.topic_id,
    );
    for (const topic of new Set([ROOT, ...this.topics.ids(), ...states.keys()])) {
      const plans = this.plan(topic, states.get(topic) ?? []);
      if (topic === ROOT) this.warnings = plans.flatMap(settingsWarnings);
      const isSettled =
        (topic === ROOT && this.warnings.length > 0) || plans.every(({ action }) => action === 'none');
      if (isSettled) this.topics.setShared(topic, { problems: conflictsIn(topicPaths(this.root, topic).folder) });
      else await this.storage.write({ topic }, (tx) => this.syncTopic(tx, topic));
    }
  }

  async syncTopic(tx: WriteTx, topicId: string): Promise<void> {
    const files = tx.sharedFiles as SharedFiles;
    const states = await files.states(topicId);
    const isRemoved = ({ shared, action }: FilePlan): boolean =>
      shared?.hash === REMOVED && (action === 'take' || action === 'conflict');
    let plans = this.plan(topicId, states);
    if (plans.some(isRemoved)) {
      moveTopicAside(this.root, topicId);
      plans = this.plan(topicId, states);
    }
    for (const plan of plans) await carryOut(files, plan);

    const held = plans.filter(({ action }) => action === 'withhold');
    const sources = held.find(({ name }) => name === 'sources.json');
    this.topics.setShared(topicId, {
      // Hosts that went by different lists would undo each other's changes to the sources.
      sources: (sources && (await files.content(sources))) ?? undefined,
      problems: [...held.map(withheld), ...conflictsIn(topicPaths(this.root, topicId).folder)],
    });
  }

  async hasTopic(tx: ReadTx, topicId: string): Promise<boolean> {
    return ((await tx.sharedFiles?.states(topicId)) ?? []).some(({ hash }) => hash !== REMOVED);
  }

  async removeTopic(tx: WriteTx, topicId: string): Promise<void> {
    const files = tx.sharedFiles as SharedFiles;
    for (const state of await files.states(topicId)) await publish(files, state, state, null);
  }

  private plan(topic_id: string, states: FileState[]): FilePlan[] {
    const [folder, names] =
      topic_id === ROOT ? [this.root, ['store.json']] : [topicPaths(this.root, topic_id).folder, TOPIC_FILES];
    return names.map((name) =>
      planFile(
        { topic_id, name },
        join(folder, name),
        states.find((it) => it.name === name),
      ),
    );
  }
}
