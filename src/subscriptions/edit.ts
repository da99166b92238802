import { topicPaths } from '../config/data-root.js';
import type { ListEditor } from '../config/list-editor.js';
import { editListFile, entryId } from '../config/list-editor.js';
import { namesSecret } from '../config/source-config.js';
import type { Topic } from '../config/topic.js';
import type { Context } from '../context.js';
import { updateExports } from '../exchange/export.js';
import { describeSource, type SourceStatus } from '../health/source-status.js';
import { afterReset } from '../health/transitions.js';
import { removed } from '../sources/reconcile.js';
import { readTopic, requireSource, syncTopic, unknownSource, writeTopic } from '../sources/sync.js';
import { hostHash } from '../sources/timing.js';
import type { SourceState } from '../sources/types.js';
import { StoreError } from '../util/errors.js';
import { shorten } from '../util/text.js';
import { isWebUrl } from '../util/web/links.js';
import type { Found } from './discover.js';
import { isFolderName, uniqueId } from './naming.js';

export interface SourceEditResult {
  topic_id: string;
  source_id: string;
  /** The source after the edit; `null` once it is removed. */
  source: SourceStatus | null;
  warnings: string[];
}

export interface AddressOptions {
  /**
   * The address came from someone else, such as an agent or an HTTP client. It may then name no file and no
   * secret, and must be public now and on every later fetch.
   */
  untrusted?: boolean;
}

export interface AddSourceOptions extends AddressOptions {
  /** Made from the address by default. */
  id?: string;
  /** The feed's own title by default. */
  name?: string;
}

const RSSHUB_KEYS = ['route', 'instance', 'instance_urls'];

type Change = (state: SourceState) => SourceState;

/** The id of an existing topic, or of the one to make. */
export async function topicToEdit(context: Context, reference: string): Promise<string> {
  const topic = context.topics.find(reference);
  if (topic) return (await syncTopic(context, topic)).topic.id;
  if (isFolderName(reference)) return reference;
  throw new StoreError(
    'invalid_input',
    `"${shorten(reference, 80)}" cannot name a topic's folder. Use letters, digits and dashes.`,
  );
}

/** The database's write lock is what keeps two edits of one file from overwriting each other. */
export const editSources = <T>(context: Context, topicId: string, edit: (editor: ListEditor) => T): Promise<T> =>
  context.storage.write({ topic: topicId }, async () =>
    editListFile(topicPaths(context.root, topicId).sources, 'sources', edit),
  );

/** Carries an edit through to the database and the exported files. */
async function settle(context: Context, topicId: string, id: string, change?: Change): Promise<SourceEditResult> {
  const adjust = (state: SourceState): SourceState => (change && state.id === id ? change(state) : state);
  const { topic, sources } = await writeTopic(context, topicId, { adjust });
  const warnings = await updateExports(context, topic);
  const state = sources.find((it) => it.id === id && it.removed_at === null);
  return {
    topic_id: topicId,
    source_id: id,
    source: state ? describeSource(state, context.now(), topic) : null,
    warnings,
  };
}

async function checkAddress(
  context: Context,
  topicId: string,
  entry: Record<string, unknown>,
  url: string,
  untrusted: boolean,
): Promise<Found> {
  if (untrusted && (!isWebUrl(url) || namesSecret(url))) {
    throw new StoreError(
      'invalid_input',
      'url: must be a public http(s) address here. A file or a secret can be named only in sources.json.',
    );
  }
  const { findFeed } = await import('./discover.js');
  return findFeed(context, topicId, { ...entry, url, public_only: untrusted });
}

export async function addSource(
  context: Context,
  reference: string,
  url: string,
  { id, name, untrusted = false }: AddSourceOptions,
): Promise<SourceEditResult> {
  const topicId = await topicToEdit(context, reference);
  const found = await checkAddress(context, topicId, {}, url, untrusted);
  const added = await editSources(context, topicId, (editor) => {
    const entries = editor.entries();
    const twin = entries.find((entry) => (id === undefined ? entry.url === found.url : entryId(entry) === id));
    if (twin) {
      const clash = id === undefined ? `that feed, as "${entryId(twin)}"` : `a source "${id}"`;
      throw new StoreError(
        'conflict',
        `${topicId} already has ${clash}. Use "source replace", or give another id.`,
      );
    }
    const newId = id ?? uniqueId(found.url, new Set(entries.map(entryId)));
    const guard = untrusted ? { public_only: true } : {};
    editor.add([{ id: newId, name: name ?? (found.title || newId), type: 'rss', url: found.url, ...guard }]);
    return newId;
  });
  return settle(context, topicId, added);
}

function requireEntry(editor: ListEditor, topicId: string, id: string): Record<string, unknown> {
  const entry = editor.entry(id);
  if (!entry) throw unknownSource(topicId, id);
  return entry;
}

/** The entry's headers and proxy would go to the new address, which is how a stranger would steal them. */
function refuseIfPrivileged(entry: Record<string, unknown>, id: string): void {
  if (Object.keys(entry.headers ?? {}).length === 0 && typeof entry.proxy !== 'string') return;
  throw new StoreError(
    'invalid_input',
    `"${id}" has headers or a proxy, so only sources.json or the command can change its address.`,
  );
}

export async function replaceSource(
  context: Context,
  topic: Topic,
  id: string,
  url: string,
  { untrusted = false }: AddressOptions,
): Promise<SourceEditResult> {
  await syncTopic(context, topic);
  const checkedEntry = (editor: ListEditor): Record<string, unknown> => {
    const entry = requireEntry(editor, topic.id, id);
    if (untrusted) refuseIfPrivileged(entry, id);
    return entry;
  };
  const found = await checkAddress(
    context,
    topic.id,
    await editSources(context, topic.id, checkedEntry),
    url,
    untrusted,
  );
  await editSources(context, topic.id, (editor) => {
    const { type = 'rss' } = checkedEntry(editor);
    editor.set(id, 'url', found.url);
    if (String(type).trim().toLowerCase() !== 'rss') editor.set(id, 'type', 'rss');
    for (const key of RSSHUB_KEYS) editor.set(id, key, undefined);
    editor.set(id, 'public_only', untrusted || undefined);
  });
  // Also when the address is the same as before: it has just been seen to work.
  return settle(context, topic.id, id, afterReset);
}

/** Edits a source's entry or, for a pushed source that has none, its row. */
async function editSource(
  context: Context,
  topic: Topic,
  id: string,
  editEntry: (editor: ListEditor) => void,
  editRow: Change,
): Promise<SourceEditResult> {
  const { sources } = await syncTopic(context, topic);
  if (sources.some((state) => state.id === id && !state.declared && state.removed_at === null))
    return settle(context, topic.id, id, editRow);
  await editSources(context, topic.id, (editor) => {
    requireEntry(editor, topic.id, id);
    editEntry(editor);
  });
  return settle(context, topic.id, id);
}

export interface SourceChanges {
  name?: string;
  weight?: number;
  enabled?: boolean;
}

export function updateSource(
  context: Context,
  topic: Topic,
  id: string,
  changes: SourceChanges,
): Promise<SourceEditResult> {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  if (given.length === 0) throw new StoreError('invalid_input', 'Give a name, a weight or whether it is enabled.');
  const editEntry = (editor: ListEditor): void => {
    for (const [key, value] of given) {
      const isDefault = key === 'enabled' && value === true && editor.entry(id)?.enabled === undefined;
      if (!isDefault) editor.set(id, key, value);
    }
  };
  return editSource(context, topic, id, editEntry, (state) => ({ ...state, ...Object.fromEntries(given) }));
}

export const removeSource = (context: Context, topic: Topic, id: string): Promise<SourceEditResult> =>
  editSource(
    context,
    topic,
    id,
    (editor) => editor.remove(id),
    (state) => removed(state, context.now()),
  );

export async function resetSource(context: Context, topic: Topic, id: string): Promise<SourceEditResult> {
  await readTopic(context, topic, ({ sources }) =>
    requireSource(
      sources.filter((it) => it.removed_at === null),
      topic.id,
      id,
    ),
  );
  const hosts = topic.sources.find((config) => config.id === id)?.urls.map(hostHash) ?? [];
  await context.storage.write({ topic: topic.id }, (tx) => tx.holdHosts(hosts, null));
  return settle(context, topic.id, id, afterReset);
}
