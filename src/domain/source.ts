import type { ErrorKind } from './failure.js';

export const STATUSES = ['ok', 'degraded', 'error'] as const;
export type Status = (typeof STATUSES)[number];

export const OUTCOMES = ['fetched', 'not_modified', 'failed', 'offline', 'skipped'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export const PUSHED_TYPE = 'runtime-retrieval';

/** One valid entry of sources.json. It holds expanded secrets, so it never leaves memory. */
export interface SourceConfig {
  id: string;
  name: string;
  type: string;
  enabled: boolean;
  position: number;
  weight: number;
  /** The addresses to try, in order. Empty for a file, an adapter or a pushed source. */
  urls: string[];
  file: string | null;
  headers: Record<string, string>;
  proxy: string | false | null;
  publicOnly: boolean;
  /** Changes when the way the source is reached does. */
  reachHash: string;
  ttlSeconds: number | null;
  timeoutMs: number;
  maxBytes: number;
  reading: Reading;
  /** Values to mask in any message. */
  secrets: string[];
  /** The address, safe to store and show. */
  displayUrl: string | null;
  /** The entry as an adapter gets it. */
  entry: Record<string, unknown>;
}

/** What decides which items a body yields. */
export interface Reading {
  encoding: string | null;
  timezone: string | null;
  maxItems: number | null;
  allowEmpty: boolean;
  /** The secrets that are distinctive enough to mask in article text, should the feed echo one. */
  credentials: string[];
}

/** A row of the `source` table. docs/tables.md explains the columns that users may rely on. */
export interface SourceState {
  source_id: string;
  topic_id: string;
  id: string;
  name: string;
  type: string;
  url: string | null;
  enabled: boolean;
  /** Listed in sources.json, as opposed to made by a push. */
  declared: boolean;
  position: number;
  weight: number;
  ttl_seconds: number | null;
  removed_at: string | null;
  /** These three notice changes to how it is reached, how it is read, and how long its items last. */
  reach_hash: string;
  read_hash: string;
  timing_hash: string;

  status: Status;
  generation: number;
  item_count: number;
  fetched_at: string | null;
  last_success_at: string | null;
  expires_at: string | null;
  stale_until: string | null;
  next_fetch_at: string | null;
  retry_after: string | null;
  error_count: number;
  last_error: string | null;
  last_error_kind: ErrorKind | null;
  last_error_at: string | null;
  failing_since: string | null;
  offline_reason: string | null;
  attempts: number;
  recent: string;

  etag: string | null;
  last_modified: string | null;
  /** Which of an RSSHub source's instances the validators came from. */
  validated_url_hash: string | null;
  body_hash: string | null;
  /** When a whole body last came. */
  full_fetch_at: string | null;
  feed_ttl_seconds: number | null;
  max_age_seconds: number | null;

  moved_to: string | null;
  garbled: boolean;
  truncated: boolean;
  last_new_at: string | null;
  usual_gap_seconds: number | null;

  refresh_owner: string | null;
  refresh_locked_until: string | null;
}

export const sourceKey = (topicId: string, id: string): string => `${topicId}/${id}`;

/** Whether the source takes part in refreshes, exports and digests. */
export const isActive = (state: SourceState): boolean => state.enabled && state.removed_at === null;

export const CLEAN_HEALTH = {
  status: 'ok',
  next_fetch_at: null,
  retry_after: null,
  error_count: 0,
  last_error: null,
  last_error_kind: null,
  last_error_at: null,
  failing_since: null,
  offline_reason: null,
  recent: '',
} as const satisfies Partial<SourceState>;

export const NO_VALIDATORS = {
  etag: null,
  last_modified: null,
  validated_url_hash: null,
  body_hash: null,
  full_fetch_at: null,
} as const satisfies Partial<SourceState>;

export const NO_LEASE = { refresh_owner: null, refresh_locked_until: null } as const;

// A source that sources.json does not list comes after all those that it does.
const LAST_POSITION = 1_000_000;

/** A source with no history. Until sources.json describes it, it is one that the agent pushes to. */
export function newSource(topicId: string, id: string): SourceState {
  return {
    source_id: sourceKey(topicId, id),
    topic_id: topicId,
    id,
    name: id,
    type: PUSHED_TYPE,
    url: null,
    enabled: true,
    declared: false,
    position: LAST_POSITION,
    weight: 1,
    ttl_seconds: null,
    removed_at: null,
    reach_hash: '',
    read_hash: '',
    timing_hash: '',
    generation: 0,
    item_count: 0,
    fetched_at: null,
    last_success_at: null,
    expires_at: null,
    stale_until: null,
    attempts: 0,
    feed_ttl_seconds: null,
    max_age_seconds: null,
    moved_to: null,
    garbled: false,
    truncated: false,
    last_new_at: null,
    usual_gap_seconds: null,
    ...CLEAN_HEALTH,
    ...NO_VALIDATORS,
    ...NO_LEASE,
  };
}
