import { iso } from '../util/time.js';
import type { SourceStatus } from './source-status.js';

/** source-health.json. Here `item_count` is what the last attempt gave: 0 after a failure. */
export interface HealthFile {
  interface_version: 'skrya.source-health.v1';
  updated_at: string;
  sources: Record<
    string,
    Omit<SourceStatus, 'topic_id' | 'source_id' | 'enabled' | 'weight' | 'ranked' | 'url' | 'recent'>
  >;
}

export function healthFile(statuses: SourceStatus[], now: number): HealthFile {
  const entries = statuses.map(({ topic_id, source_id, enabled, weight, ranked, url, recent, ...rest }) => [
    source_id,
    { ...rest, item_count: rest.consecutive_failures > 0 ? 0 : rest.item_count },
  ]);
  return {
    interface_version: 'skrya.source-health.v1',
    updated_at: iso(now),
    sources: Object.fromEntries(entries),
  };
}
