import type { Context } from '../context/context.js';

export interface PublishResult {
  /** The paths of the files that every host now gets. */
  published: string[];
}

export async function publish(context: Context, reference: string | undefined): Promise<PublishResult> {
  const topicId = reference === undefined ? undefined : context.topics.require(reference).id;
  return { published: await context.sharing.publishOwn(topicId) };
}
