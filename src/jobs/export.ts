import { rmSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { beginExport, type Export, isSuperseded, publishExport } from '../db/exports.js';
import { eventsJson, type ItemKey, itemsOf, latestKeys } from '../db/items.js';
import { sourcesOf, topicRow } from '../db/sources.js';
import { chunks } from '../domain/collections.js';
import type { ConfigProblem } from '../domain/errors.js';
import { isCurrent, sourceKeys } from '../domain/event.js';
import { fingerprint } from '../domain/hashes.js';
import type { IngestFormat } from '../domain/settings.js';
import { isActive, type SourceState } from '../domain/source.js';
import { describeSource } from '../domain/source-status.js';
import { authorOf, newArchivePath } from '../skrya/archives.js';
import { clearTemporaries, flush, putInPlace, stage, temporaryFor } from '../skrya/atomic.js';
import { healthFile } from '../skrya/health-file.js';
import { FILE_CLOSING, fileOpening, ROW_WRITERS } from '../skrya/layouts.js';
import type { Topic } from '../skrya/topic.js';
import type { Adoption } from './adopt.js';
import type { Context } from './context.js';
import { pruneArchives } from './prune.js';
import { forEachTopic, selectTopics, syncTopic } from './topic-state.js';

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

/** Rows written at a time. Each write also lets the event loop turn. */
const ROWS_AT_ONCE = 250;
const BETWEEN_ROWS = ',\n';

/** Writes one topic's files from one snapshot. */
class Exporter {
  private readonly now: number;
  private readonly temporary: Record<'health' | 'latest' | 'archive', string>;
  private readonly sourceHashes: string[] = [];
  private events = 0;
  private archive: string | null = null;

  constructor(
    private readonly context: Context,
    private readonly topic: Topic,
    private readonly format: IngestFormat,
    private readonly job: Export,
    private readonly adoption: Adoption | null,
  ) {
    this.now = context.now();
    const { health, latest, archives } = topic.paths;
    const named = (path: string): string => temporaryFor(path, job.number);
    this.temporary = { health: named(health), latest: named(latest), archive: named(archives) };
  }

  async run(): Promise<Omit<TopicExport, 'warnings'>> {
    const { db } = this.context;
    try {
      const archiveStaged = await this.stageFiles();
      await publishExport(db, this.job, (archivedHash) => this.publish(archivedHash, archiveStaged));
    } catch (error) {
      // A newer export has put its files in place and cleared ours away, which is as good as success.
      if (!(await db.read(() => isSuperseded(db, this.job)))) throw error;
    } finally {
      this.job.snapshot.close();
      for (const path of Object.values(this.temporary)) discard(path);
    }
    const { health, latest } = this.topic.paths;
    return {
      topic_id: this.topic.id,
      health_file: health,
      ingest_file: latest,
      archive_file: this.archive,
      events: this.events,
    };
  }

  /** Of the set of (event_id, content_hash), whatever its order. `null` for the empty set. */
  private get eventsHash(): string | null {
    return this.events === 0 ? null : fingerprint(this.sourceHashes.toSorted().join());
  }

  /** Resolves to whether an archive is ready too. */
  private async stageFiles(): Promise<boolean> {
    const { snapshot } = this.job;
    const sources = sourcesOf(snapshot, this.topic.id).filter(isActive);
    const health = healthFile(
      sources.map((state) => describeSource(state, this.now, this.topic.language)),
      this.now,
    );
    await stage(this.temporary.health, [`${JSON.stringify(health, null, 2)}\n`]);
    await stage(this.temporary.latest, this.ingestFile(sources));
    const changed = this.eventsHash !== (topicRow(snapshot, this.topic.id)?.archived_hash ?? null);
    const { latest, archive } = this.temporary;
    const flushes = [flush(this.temporary.health), flush(latest)];
    if (changed) flushes.push(copyFile(latest, archive).then(() => flush(archive)));
    await Promise.all(flushes);
    return changed;
  }

  private *ingestFile(sources: SourceState[]): Generator<Buffer> {
    let piece: Buffer[] = [Buffer.from(fileOpening(this.format, this.topic.id, sources, this.now))];
    let inPiece = 0;
    for (const source of sources.filter((state) => isCurrent(state, this.now))) {
      const keys = latestKeys(this.job.snapshot, source);
      if (keys.length > 0)
        this.sourceHashes.push(
          fingerprint(
            keys
              .map((it) => it.event_id + it.content_hash)
              .sort()
              .join(),
          ),
        );
      for (const some of chunks(keys, ROWS_AT_ONCE)) {
        piece.push(Buffer.from(this.events === 0 ? '\n' : BETWEEN_ROWS), this.rows(source, some));
        this.events += some.length;
        inPiece += some.length;
        if (inPiece < ROWS_AT_ONCE) continue;
        yield Buffer.concat(piece);
        [piece, inPiece] = [[], 0];
      }
    }
    yield Buffer.concat([...piece, Buffer.from(FILE_CLOSING)]);
  }

  private rows(source: SourceState, keys: ItemKey[]): Buffer {
    const { format, job, topic } = this;
    if (format === 'events')
      return eventsJson(job.snapshot, keys, source.name, sourceKeys(source, topic.language), BETWEEN_ROWS);
    const rows = itemsOf(job.snapshot, keys, true).map((item) =>
      ROW_WRITERS[format](item, source, topic.language),
    );
    return Buffer.from(rows.map((row) => JSON.stringify(row)).join(BETWEEN_ROWS));
  }

  private publish(archivedHash: string | null, archiveStaged: boolean): string | null {
    const { paths } = this.topic;
    putInPlace(this.temporary.health, paths.health);
    // Skrya may have written its results in the meantime. They stay, and the next export takes them in.
    if (authorOf(paths.latest).is !== 'other' || this.adoption?.isUnchanged())
      putInPlace(this.temporary.latest, paths.latest);
    if (archiveStaged && this.eventsHash !== archivedHash) {
      this.archive = newArchivePath(paths.archives, this.now);
      putInPlace(this.temporary.archive, this.archive);
    }
    for (const folder of [paths.folder, dirname(paths.latest)]) clearTemporaries(folder, this.job.number);
    return this.archive === null ? archivedHash : this.eventsHash;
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
  const written = await new Exporter(
    context,
    topic,
    format,
    await beginExport(context.db, topic.id),
    adoption,
  ).run();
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

export async function exportTopics(
  context: Context,
  options: { topics?: string[]; format?: IngestFormat },
): Promise<ExportResult> {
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
