export const INGEST_FORMATS = ['events', 'v1', 'items'] as const;
export type IngestFormat = (typeof INGEST_FORMATS)[number];

/** The keys of store.json. docs/configuration.md explains each. */
export interface Settings {
  degraded_after: number;
  error_after: number;
  pause_hours: number;
  stale_hours: number;
  keep_generations: number;
  keep_days: number;
  keep_archives: number;
  keep_attempts: number;
  repeat_window: number;
  repeat_factor: number;
  concurrency: number;
  per_host: number;
  allowed_networks: string[];
  ingest_format: IngestFormat;
  user_agent: string;
}
