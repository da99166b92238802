// Says what a topic's files are made from, so that one which would come out the same is not written again.

import { statSync } from 'node:fs';
import type { IngestFormat } from '../config/settings.js';
import type { Topic } from '../config/topic.js';
import { describeSource } from '../health/source-status.js';
import { isCurrent, labelOf } from '../items/event.js';
import { VERSION } from '../package.js';
import { isHotList } from '../sources/hot-lists.js';
import { isActive } from '../sources/state.js';
import type { TopicState } from '../sources/sync.js';
import type { ExportState } from '../storage/rows/exchange.js';
import type { ReadTx } from '../storage/storage.js';
import { fingerprint } from '../util/hashes.js';
import { HOUR } from '../util/time.js';

export interface ExportInputs {
  health: string;
  ingest: string;
}

/** Changes when the file is edited, replaced or deleted. */
export function stampOfFile(path: string): string {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(path);
    return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
  } catch {
    return 'absent';
  }
}

export const withStamp = (inputs: string, path: string): string => `${inputs} ${stampOfFile(path)}`;

/** A ranking depends on much else: the rules, the digests so far, the vectors, and the time, which is taken to the hour. */
async function rankingInputs(tx: ReadTx, { topic, sources, settings }: TopicState, now: number): Promise<unknown> {
  const { rules, threads, skryaDigest } = topic.paths;
  const digests = await tx.digests(topic.id);
  const recent = await tx.appearances(digests.slice(0, settings.repeat_window + 1));
  const weights = sources.map((state) => [state.weight, isHotList(state)]);
  const model = settings.embeddings && (await tx.modelState(settings.embeddings.model));
  return [
    settings,
    model && [model.dimensions, model.vectors_made],
    [rules, threads, skryaDigest].map(stampOfFile),
    digests[0],
    recent,
    weights,
    await tx.lastChange(),
    Math.floor(now / HOUR),
  ];
}

export async function exportInputs(
  tx: ReadTx,
  state: TopicState,
  format: IngestFormat,
  now: number,
): Promise<ExportInputs> {
  const { topic, settings } = state;
  const sources = state.sources.filter(isActive);
  const ranking = settings.ingest_limit === undefined ? null : await rankingInputs(tx, state, now);
  const shown = sources.map((it) => [
    labelOf(it, topic.language),
    it.generation,
    it.last_success_at,
    isCurrent(it, now),
  ]);
  return {
    health: fingerprint(JSON.stringify([VERSION, sources.map((it) => describeSource(it, now, topic))])),
    ingest: fingerprint(JSON.stringify([VERSION, format, ranking, shown])),
  };
}

/** Which of the files are missing, edited or out of date. */
export function staleFiles(
  topic: Topic,
  inputs: ExportInputs,
  written: ExportState,
): Record<keyof ExportInputs, boolean> {
  return {
    health: written.health_inputs !== withStamp(inputs.health, topic.paths.health),
    ingest: written.ingest_inputs !== withStamp(inputs.ingest, topic.paths.latest),
  };
}
