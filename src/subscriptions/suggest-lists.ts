import type { Topic } from '../config/topic.js';
import type { Suggestion } from '../config/types.js';
import type { Context } from '../context/context.js';
import { findFeed } from './discover.js';
import { editSources, requireEntry } from './edit.js';
import { refuseIfPrivileged } from './replace-source.js';

export interface SuggestResult {
  /** Empty if the source works as it is, or cannot be reached. */
  suggestions: Suggestion[];
}

/** Fetches a source's own address, and finds the lists that it has now. */
export async function suggestLists(
  context: Context,
  topic: Topic,
  id: string,
  { untrusted = false }: { untrusted?: boolean },
): Promise<SuggestResult> {
  const entry = await editSources(context, topic.id, (editor) => requireEntry(editor, topic, id));
  if (untrusted) refuseIfPrivileged(entry, id);
  if (typeof entry.url !== 'string') return { suggestions: [] };
  const isPublicOnly = topic.sources.some((it) => it.id === id && it.publicOnly);
  const trust = { untrusted: untrusted || isPublicOnly, isOwn: true };
  const found = await findFeed(context, topic.id, { ...entry, url: entry.url.trim() }, trust);
  if ('error' in found && found.error.findings.kind === 'refused') throw found.error;
  return { suggestions: found.suggestions };
}
