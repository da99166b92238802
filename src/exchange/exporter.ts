import { rmSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { IngestFormat } from '../config/settings.js';
import type { Topic } from '../config/topic.js';
import type { Context } from '../context/context.js';
import { healthFile } from '../health/health-file.js';
import { describeSource } from '../health/source-status.js';
import { isActive } from '../sources/state.js';
import type { ExportState } from '../storage/rows/exchange.js';
import type { ReadTx } from '../storage/storage.js';
import { clearTemporaries, flush, putInPlace, stage, temporaryFor } from '../util/files/atomic.js';
import { authorOf, newArchivePath } from './archives.js';
import type { ExportInputs } from './export-inputs.js';
import { exportInputs, staleFiles, withStamp } from './export-inputs.js';
import { inNumberedSnapshot, isSuperseded, publishInOrder } from './export-order.js';
import { IngestWriter } from './ingest-writer.js';
import type { Adoption } from './skrya/adopt.js';

export interface TopicExport {
  topic_id: string;
  health_file: string;
  ingest_file: string;
  /** The archive that was written, if the set of events had changed. */
  archive_file: string | null;
  events: number;
  warnings: string[];
}

/** Writes one topic's files from one snapshot: beside their places first, and then into them. */
export class Exporter {
  private now = 0;
  private number = 0;
  private events = 0;
  private eventsHash: string | null = null;
  private inputs: ExportInputs = { health: '', ingest: '' };
  private ingestStaged = false;
  private archiveStaged = false;
  private archive: string | null = null;

  constructor(
    private readonly context: Context,
    private readonly topic: Topic,
    private readonly format: IngestFormat,
    private readonly adoption: Adoption | null,
    /** Write latest-ingest.json even if it is up to date. */
    private readonly always: boolean,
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

  private async stageFiles(tx: ReadTx, written: ExportState): Promise<void> {
    this.number = written.started_export;
    this.now = this.context.now();
    const { topic, now } = this;
    const state = {
      topic,
      sources: await tx.sourcesOf(topic.id),
      settings: this.context.configuration().settings,
    };
    this.inputs = await exportInputs(tx, state, this.format, now);
    const statuses = state.sources.filter(isActive).map((source) => describeSource(source, now, topic));
    await stage(this.temporary.health, `${JSON.stringify(healthFile(statuses, now), null, 2)}\n`);

    // A failed fetch changes the health alone. A file that stays must not be one that an older export is about to replace.
    const isAlone = written.published_export === this.number - 1;
    this.ingestStaged = this.always || !isAlone || staleFiles(topic, this.inputs, written).ingest;
    if (!this.ingestStaged) return;
    const writer = new IngestWriter(tx, state, this.format, now);
    await stage(this.temporary.latest, writer.pieces());
    this.events = writer.events;
    this.eventsHash = writer.eventsHash;
    this.archiveStaged = this.eventsHash !== written.archived_hash;
  }

  private async flushFiles(): Promise<void> {
    const { health, latest, archive } = this.temporary;
    const flushes = [flush(health)];
    if (this.ingestStaged) flushes.push(flush(latest));
    if (this.archiveStaged) flushes.push(copyFile(latest, archive).then(() => flush(archive)));
    await Promise.all(flushes);
  }

  private publish({ archived_hash }: ExportState): Partial<ExportState> {
    const { paths } = this.topic;
    putInPlace(this.temporary.health, paths.health);
    const written: Partial<ExportState> = { health_inputs: withStamp(this.inputs.health, paths.health) };
    // Skrya may have written its results in the meantime. They stay, and the next export takes them in.
    const mayReplace = authorOf(paths.latest).is !== 'other' || this.adoption?.isUnchanged();
    if (this.ingestStaged && mayReplace) {
      putInPlace(this.temporary.latest, paths.latest);
      written.ingest_inputs = withStamp(this.inputs.ingest, paths.latest);
    }
    if (this.archiveStaged && this.eventsHash !== archived_hash) {
      this.archive = newArchivePath(paths.archives, this.now);
      putInPlace(this.temporary.archive, this.archive);
      written.archived_hash = this.eventsHash;
    }
    for (const folder of [paths.folder, dirname(paths.latest)]) clearTemporaries(folder, this.number);
    return written;
  }
}

/** Failing to tidy up must not hide the error that made it necessary. */
function discard(path: string): void {
  try {
    rmSync(path, { force: true });
  } catch {}
}
