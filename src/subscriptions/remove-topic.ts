import { lstatSync } from 'node:fs';
import { moveTopicAside, topicPaths } from '../config/data-root.js';
import type { Context } from '../context/context.js';
import { removeSources } from '../sources/missing-topics.js';

export interface RemoveTopicResult {
  topic_id: string;
  /** Where its folder is now, if it had one. */
  moved_to: string | null;
}

export async function removeTopic(context: Context, reference: string): Promise<RemoveTopicResult> {
  const known = await context.storage.read((tx) => tx.topicIds());
  const id = known.includes(reference) ? reference : context.topics.require(reference).id;
  const { folder } = topicPaths(context.root, id);
  return context.storage.write({ topic: id }, async (tx) => {
    await removeSources(tx, id, context.now());
    await context.sharing.removeTopic(tx, id);
    const moved_to = lstatSync(folder, { throwIfNoEntry: false }) ? moveTopicAside(context.root, id) : null;
    return { topic_id: id, moved_to };
  });
}
