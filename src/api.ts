import type { SqlRow, SqlValue } from './db/raw-sql.js';
import type { Language } from './domain/advice.js';
import type { ConfigProblem } from './domain/errors.js';
import type { IngestFormat } from './domain/settings.js';
import type { BackupResult } from './jobs/backup.js';
import type { ChangesResult } from './jobs/changes.js';
import type { RankOptions, RankResult, RecordResult } from './jobs/digests.js';
import type { ExportResult } from './jobs/export.js';
import type { ImportResult } from './jobs/import.js';
import type { IngestOptions, IngestResult } from './jobs/ingest.js';
import type { AddressOptions, SourceEditResult } from './jobs/manage-sources.js';
import type { OpmlExportResult, OpmlImportResult } from './jobs/opml.js';
import type { PruneResult } from './jobs/prune.js';
import type { RefreshOptions, RefreshResult } from './jobs/refresh.js';
import type { Scheduler, SchedulerOptions } from './jobs/scheduler.js';
import type { SearchOptions, SearchResult } from './jobs/search.js';
import type { EventsResult, HistoryResult, ReportResult, StatusResult, TopicInfo } from './jobs/status.js';
import type { HealthFile } from './skrya/health-file.js';

/**
 * An open store. Each method resolves to what its command prints with `--json`, and rejects with a `StoreError`.
 * A topic is named by its folder or by the `name` in its topic.json.
 */
export interface Store {
  /** The absolute path of the data root. */
  readonly dataRoot: string;

  /** Fetches what is due, stores it, exports and prunes. A source that fails is a result, not an error. */
  refresh(options?: RefreshOptions): Promise<RefreshResult>;
  topics(): Promise<{ topics: TopicInfo[]; problems: ConfigProblem[] }>;
  /** Every source of one topic, or of all. */
  status(topic?: string, options?: { lang?: Language }): Promise<StatusResult>;
  /** What source-health.json would hold if it were written now. */
  health(topic: string): Promise<HealthFile>;
  /** The Markdown section on source health, for the end of a digest. */
  report(topic: string, options?: { lang?: Language }): Promise<ReportResult>;
  /** The current events, in the default layout of latest-ingest.json. */
  events(topic: string, options?: { source?: string }): Promise<EventsResult>;
  /** The items that are new or updated since a cursor. */
  changes(topic: string, options?: { after?: string; limit?: number }): Promise<ChangesResult>;
  /** Searches all stored items. Any text is a valid query. */
  search(words: string, options?: SearchOptions): Promise<SearchResult>;
  /** Stores results that the agent found itself, as one generation of a pushed source. */
  ingest(topic: string, options: IngestOptions): Promise<IngestResult>;
  /** Loads Skrya's own archives as history, after which cleanup may delete the files. */
  import(options?: { topics?: string[] }): Promise<ImportResult>;
  /** Writes source-health.json and latest-ingest.json again. */
  export(options?: { topics?: string[]; format?: IngestFormat }): Promise<ExportResult>;
  prune(options?: { dryRun?: boolean }): Promise<PruneResult>;
  /** Runs one read-only query. `values` fill its `?` placeholders. */
  sql(query: string, values?: SqlValue[]): Promise<SqlRow[]>;
  /** Writes a consistent copy of the database, even while others write to it. */
  backup(file: string): Promise<BackupResult>;

  readonly digests: {
    /** Proposes the best stories, and writes nothing. */
    rank(topic: string, options?: RankOptions): Promise<RankResult>;
    /** Says which events were really delivered. Give an `id`, and a retry is safe. */
    record(topic: string, eventIds: string[], options?: { id?: string; channel?: string }): Promise<RecordResult>;
  };

  readonly sources: {
    /** Checks the address, finds the feed if it is a web page, and makes the topic if it is new. */
    add(
      topic: string,
      url: string,
      options?: AddressOptions & { id?: string; name?: string },
    ): Promise<SourceEditResult>;
    /** Gives a source a new, checked address. Its items and generation stay. */
    replace(topic: string, id: string, url: string, options?: AddressOptions): Promise<SourceEditResult>;
    enable(topic: string, id: string): Promise<SourceEditResult>;
    disable(topic: string, id: string): Promise<SourceEditResult>;
    remove(topic: string, id: string): Promise<SourceEditResult>;
    /** Back to `ok`, and due now. */
    reset(topic: string, id: string): Promise<SourceEditResult>;
    history(topic: string, id: string, options?: { limit?: number; lang?: Language }): Promise<HistoryResult>;
  };

  readonly opml: {
    import(topic: string, file: string): Promise<OpmlImportResult>;
    export(topic: string): Promise<OpmlExportResult>;
  };

  /** Keeps every source fresh and the files up to date, until it is stopped or the store is closed. */
  startScheduler(options?: SchedulerOptions): Promise<Scheduler>;
  /** Aborts fetches, waits for the calls under way, and leaves no handle open. */
  close(): Promise<void>;
}
