import type { Context } from '../context/context.js';

export interface ModelStatus {
  model: string;
  last_success_at: string | null;
  /** The warning of the latest run, if it had one. */
  last_error: string | null;
  last_error_at: string | null;
}

/** Nothing, if no embedding model is set. */
export async function modelStatus(context: Context): Promise<{ embeddings?: ModelStatus }> {
  const model = context.configuration().settings.embeddings?.model;
  if (model === undefined) return {};
  const state = await context.storage.read((tx) => tx.modelState(model));
  const { last_success_at = null, last_error = null, last_error_at = null } = state ?? {};
  return { embeddings: { model, last_success_at, last_error, last_error_at } };
}
