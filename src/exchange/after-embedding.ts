// Embedding comes after the exports, so that a slow model holds back no news. A ranked export may then change.
import type { Topic } from '../config/topic.js';
import type { Context } from '../context/context.js';
import type { EmbedOptions, EmbedResult } from '../embeddings/embed.js';
import { forEachTopic, selectTopics, syncTopic } from '../sources/sync.js';
import { exportEach, updateExports } from './export.js';

const changesExports = (context: Context, embedded: number): boolean =>
  embedded > 0 && context.configuration().settings.ingest_limit !== undefined;

/** The last step of a refresh or a push. Resolves to any warnings. */
export async function embedNewItems(context: Context, topics: Topic[], signal?: AbortSignal): Promise<string[]> {
  const { embeddings } = context.configuration().settings;
  if (!embeddings || embeddings.budget_seconds === 0 || context.embedding.unlimitedRuns > 0) return [];
  const { tryEmbedding, DEFAULT_BUDGET_SECONDS } = await import('../embeddings/embed.js');
  const budgetSeconds = embeddings.budget_seconds ?? DEFAULT_BUDGET_SECONDS;
  const { embedded, warnings } = await tryEmbedding(context, embeddings, { signal, budgetSeconds });
  if (!changesExports(context, embedded)) return warnings;
  return [...warnings, ...(await exportEach(topics, (topic) => updateExports(context, topic))).flat()];
}

export async function embedAndExport(context: Context, options: EmbedOptions): Promise<EmbedResult> {
  const result = await (await import('../embeddings/embed.js')).embedAll(context, options);
  if (!changesExports(context, result.embedded)) return result;
  const { done } = await forEachTopic(context, selectTopics(context), async (topic) => {
    await syncTopic(context, topic);
    return updateExports(context, topic);
  });
  return { ...result, warnings: [...result.warnings, ...done.flat()] };
}
