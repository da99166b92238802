// Adding a source and replacing its address. Both check the address first.

import type { ListEditor } from '../config/list-editor.js';
import { entryId } from '../config/list-editor.js';
import type { Topic } from '../config/topic.js';
import type { Context } from '../context.js';
import { afterReset } from '../health/transitions.js';
import { syncTopic } from '../sources/sync.js';
import { StoreError } from '../util/errors.js';
import { findFeed } from './discover.js';
import type { SourceEditResult } from './edit.js';
import { editSources, requireEntry, settle, topicToEdit } from './edit.js';
import { uniqueId } from './naming.js';

export interface AddressOptions {
  /**
   * The address came from someone else, such as an agent or an HTTP client. It may then name no file and no
   * secret, and must be public now and on every later fetch.
   */
  untrusted?: boolean;
  /** For a site without a feed: the CSS selector of each item or, in JSON, the dotted path of their list. */
  items?: string;
  /** Where in an item its title, url and the rest are. */
  fields?: Readonly<Record<string, string>>;
}

export interface AddSourceOptions extends AddressOptions {
  /** Made from the address by default. */
  id?: string;
  /** The feed's own title by default. */
  name?: string;
}

/** The keys of each type that mean nothing to another. */
const TYPE_KEYS = ['route', 'instance', 'instance_urls', 'items', 'fields'];

/** The keys of sources.json that say where and how the source is read, and the title found there. */
async function checkAddress(
  context: Context,
  topicId: string,
  entry: Record<string, unknown> & { url: string },
  untrusted: boolean,
): Promise<{ keys: Record<string, unknown> & { url: string }; title: string }> {
  const found = await findFeed(context, topicId, entry, untrusted);
  if ('error' in found) throw found.error;
  const keys = {
    type: found.feed.type,
    url: found.url,
    items: entry.items,
    fields: entry.fields,
    public_only: untrusted || undefined,
  };
  return { keys, title: found.feed.title };
}

export async function addSource(
  context: Context,
  reference: string,
  url: string,
  { id, name, items, fields, untrusted = false }: AddSourceOptions,
): Promise<SourceEditResult> {
  const topicId = await topicToEdit(context, reference);
  const { keys, title } = await checkAddress(context, topicId, { url, items, fields }, untrusted);
  const added = await editSources(context, topicId, (editor) => {
    const entries = editor.entries();
    const twin = entries.find((entry) =>
      id === undefined ? entry.url === keys.url && entry.items === items : entryId(entry) === id,
    );
    if (twin) {
      const clash = id === undefined ? `that feed, as "${entryId(twin)}"` : `a source "${id}"`;
      throw new StoreError(
        'conflict',
        `${topicId} already has ${clash}. Use "source replace", or give another id.`,
      );
    }
    const newId = id ?? uniqueId(keys.url, new Set(entries.map(entryId)));
    editor.add([{ id: newId, name: name ?? (title || newId), ...keys }]);
    return newId;
  });
  return settle(context, topicId, added);
}

/** The entry's headers and proxy would go to the new address, which is how a stranger would steal them. */
function refuseIfPrivileged(entry: Record<string, unknown>, id: string): void {
  if (Object.keys(entry.headers ?? {}).length === 0 && typeof entry.proxy !== 'string') return;
  throw new StoreError(
    'invalid_input',
    `"${id}" has headers or a proxy, so only sources.json or the command can change its address.`,
  );
}

const mergedFields = (own: unknown, given: AddressOptions['fields']): unknown =>
  given ? { ...(own as object), ...given } : own;

export async function replaceSource(
  context: Context,
  topic: Topic,
  id: string,
  url: string,
  { untrusted = false, ...selectors }: AddressOptions,
): Promise<SourceEditResult> {
  await syncTopic(context, topic);
  const checkedEntry = (editor: ListEditor): Record<string, unknown> => {
    const entry = requireEntry(editor, topic.id, id);
    if (untrusted) refuseIfPrivileged(entry, id);
    return entry;
  };
  const { items, fields, ...entry } = await editSources(context, topic.id, checkedEntry);
  const check = (given: object) => checkAddress(context, topic.id, { ...entry, url, ...given }, untrusted);
  const withOwnSelectors = () =>
    check({ items: selectors.items ?? items, fields: mergedFields(fields, selectors.fields) });
  // A site keeps the selectors that are not given anew, as long as they work. There may also be a feed there now.
  const isSite = topic.sources.some((it) => it.id === id && it.reading.selectors);
  const { keys } = isSite
    ? await withOwnSelectors().catch((error: unknown) =>
        check(selectors).catch((second: unknown) => Promise.reject(selectors.items ? second : error)),
      )
    : await check(selectors);
  await editSources(context, topic.id, (editor) => {
    const { type = 'rss' } = checkedEntry(editor);
    const isSameType = String(type).trim().toLowerCase() === keys.type;
    for (const key of new Set([...Object.keys(keys), ...TYPE_KEYS]))
      if (key !== 'type' || !isSameType) editor.set(id, key, keys[key]);
  });
  // Also when the address is the same as before: it has just been seen to work.
  return settle(context, topic.id, id, afterReset);
}
