import { rmSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { IngestFormat } from '../config/settings.js';
import type { Topic } from '../config/topic.js';
import type { Context } from '../context.js';
import { healthFile } from '../health/health-file.js';
import { describeSource } from '../health/source-status.js';
import { isActive } from '../sources/state.js';
import { forEachTopic, selectTopics, syncTopic } from '../sources/sync.js';
import type { ReadTx } from '../storage/storage.js';
import type { ConfigProblem } from '../util/errors.js';
import { clearTemporaries, flush, putInPlace, stage, temporaryFor } from '../util/files/atomic.js';
import type { Adoption } from './adopt.js';
import { authorOf, newArchivePath } from './archives.js';
import { inNumberedSnapshot, isSuperseded, publishInOrder } from './export-order.js';
import { IngestWriter } from './ingest-writer.js';
import { pruneArchives } from './prune-archives.js';
import type { ExportState } from './types.js';

export interface ExportOptions {
  /** All topics by default. */
  topics?: readonly string[];
  /** `ingest_format` by default. */
  format?: IngestFormat;
}

export interface TopicExport {
  topic_id: string;
  health_file: string;
  ingest_file: string;
  /** The archive that was written, if the set of events had changed. */
  archive_file: string | null;
  events: number;
  warnings: string[];
}

export interface ExportResult {
  exports: TopicExport[];
  problems: ConfigProblem[];
  warnings: string[];
}

/** Writes one topic's files from one snapshot: beside their places first, and then into them. */
class Exporter {
  private now = 0;
  private number = 0;
  private events = 0;
  private eventsHash: string | null = null;
  private archiveStaged = false;
  private archive: string | null = null;

  constructor(
    private readonly context: Context,
    private readonly topic: Topic,
    private readonly format: IngestFormat,
    private readonly adoption: Adoption | null,
  ) {}

  async run(): Promise<Omit<TopicExport, 'warnings'>> {
    const { storage } = this.context;
    const { id, paths } = this.topic;
    try {
      await inNumberedSnapshot(storage, id, (tx, state) => this.stageFiles(tx, state));
      await this.flushFiles();
      await publishInOrder(storage, id, this.number, (state) => this.publish(state));
    } catch (error) {
      // A newer export has put its files in place and cleared ours away, which is as good as success.
      const superseded = this.number > 0 && (await storage.read((tx) => isSuperseded(tx, id, this.number)));
      if (!superseded) throw error;
    } finally {
      if (this.number > 0) for (const path of Object.values(this.temporary)) discard(path);
    }
    return {
      topic_id: id,
      health_file: paths.health,
      ingest_file: paths.latest,
      archive_file: this.archive,
      events: this.events,
    };
  }

  private get temporary(): Record<'health' | 'latest' | 'archive', string> {
    const { health, latest, archives } = this.topic.paths;
    const named = (path: string): string => temporaryFor(path, this.number);
    return { health: named(health), latest: named(latest), archive: named(archives) };
  }

  private async stageFiles(tx: ReadTx, state: ExportState): Promise<void> {
    this.number = state.started_export;
    this.now = this.context.now();
    const { topic, now } = this;
    const sources = (await tx.sourcesOf(topic.id)).filter(isActive);
    const health = healthFile(
      sources.map((source) => describeSource(source, now, topic)),
      now,
    );
    await stage(this.temporary.health, `${JSON.stringify(health, null, 2)}\n`);

    const writer = new IngestWriter(tx, topic, this.format);
    await stage(this.temporary.latest, writer.pieces(sources, now));
    this.events = writer.events;
    this.eventsHash = writer.eventsHash;
    this.archiveStaged = this.eventsHash !== state.archived_hash;
  }

  private async flushFiles(): Promise<void> {
    const { health, latest, archive } = this.temporary;
    const flushes = [flush(health), flush(latest)];
    if (this.archiveStaged) flushes.push(copyFile(latest, archive).then(() => flush(archive)));
    await Promise.all(flushes);
  }

  private publish({ archived_hash }: ExportState): Partial<ExportState> {
    const { paths } = this.topic;
    putInPlace(this.temporary.health, paths.health);
    // Skrya may have written its results in the meantime. They stay, and the next export takes them in.
    const mayReplace = authorOf(paths.latest).is !== 'other' || this.adoption?.isUnchanged();
    if (mayReplace) putInPlace(this.temporary.latest, paths.latest);
    if (this.archiveStaged && this.eventsHash !== archived_hash) {
      this.archive = newArchivePath(paths.archives, this.now);
      putInPlace(this.temporary.archive, this.archive);
    }
    for (const folder of [paths.folder, dirname(paths.latest)]) clearTemporaries(folder, this.number);
    return { archived_hash: this.archive === null ? archived_hash : this.eventsHash };
  }
}

/** Failing to tidy up must not hide the error that made it necessary. */
function discard(path: string): void {
  try {
    rmSync(path, { force: true });
  } catch {}
}

/** Writes the files of a topic that has been synced. */
export async function exportTopic(context: Context, topic: Topic, format: IngestFormat): Promise<TopicExport> {
  const isForeign = authorOf(topic.paths.latest).is === 'other';
  const adoption = isForeign ? await (await import('./adopt.js')).adoptLatest(context, topic, format) : null;
  const written = await new Exporter(context, topic, format, adoption).run();
  await pruneArchives(context, topic.id, false);
  return { ...written, warnings: adoption?.warnings ?? [] };
}

/** A topic whose folder cannot be written keeps no other from being exported. Its error is thrown at the end. */
export async function exportEach(context: Context, topics: Topic[], format: IngestFormat): Promise<TopicExport[]> {
  const exports: TopicExport[] = [];
  const errors: unknown[] = [];
  for (const topic of topics) {
    await exportTopic(context, topic, format).then(
      (done) => exports.push(done),
      (error: unknown) => errors.push(error),
    );
  }
  if (errors.length > 0) throw errors[0];
  return exports;
}

export async function exportTopics(context: Context, options: ExportOptions): Promise<ExportResult> {
  const { done, problems } = await forEachTopic(context, selectTopics(context, options.topics), (topic) =>
    syncTopic(context, topic),
  );
  const format = options.format ?? context.configuration().settings.ingest_format;
  const exports = await exportEach(
    context,
    done.map(({ topic }) => topic),
    format,
  );
  return { exports, problems, warnings: exports.flatMap((each) => each.warnings) };
}
