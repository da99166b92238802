import type { DigestResult, DigestsResult } from '../../digests/history.js';
import type { RankResult } from '../../digests/rank.js';
import type { RecordResult } from '../../digests/record.js';
import type { AddRuleResult, RemoveRuleResult, RulesResult } from '../../digests/rules/edit-rules.js';
import type { EventsResult } from '../../exchange/events.js';
import type { IngestResult } from '../../exchange/ingest.js';
import type { ConnectResult } from '../../exchange/skrya/connect.js';
import type { HealthFile } from '../../health/health-file.js';
import type { HistoryResult, ReportResult, TopicsResult } from '../../health/status.js';
import type { ChangesResult } from '../../items/changes.js';
import type { SearchResult } from '../../items/search.js';
import type { ItemsResult } from '../../reading/read-items.js';
import type { RefreshResult } from '../../refresh/refresh.js';
import type { SourceEditResult } from '../../subscriptions/edit.js';
import type { PreviewResult } from '../../subscriptions/preview.js';
import type { RemoveThreadResult, ThreadResult, ThreadsResult } from '../../threads/edit-threads.js';
import type { TimelineResult } from '../../threads/timeline.js';

/** What each operation answers. The build turns this into the response schemas of /openapi.json. */
export interface Responses {
  listTopics: TopicsResult;
  search: SearchResult;
  getHealth: HealthFile;
  getEvents: EventsResult;
  getReport: ReportResult;
  getChanges: ChangesResult;
  getHistory: HistoryResult;
  refresh: RefreshResult;
  ingest: IngestResult;
  rankDigest: RankResult;
  recordDigest: RecordResult;
  listRules: RulesResult;
  addRule: AddRuleResult;
  removeRule: RemoveRuleResult;
  listDigests: DigestsResult;
  getDigest: DigestResult;
  getItem: ItemsResult;
  readItems: ItemsResult;
  listThreads: ThreadsResult;
  addThread: ThreadResult;
  getThread: TimelineResult;
  removeThread: RemoveThreadResult;
  connect: ConnectResult;
  previewSource: PreviewResult;
  addSource: SourceEditResult;
  resetSource: SourceEditResult;
  changeSource: SourceEditResult;
  removeSource: SourceEditResult;
}
