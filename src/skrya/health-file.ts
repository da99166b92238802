import * as z from 'zod';
import { parseDate } from '../domain/dates.js';
import { ERROR_KINDS } from '../domain/failure.js';
import { errorLine } from '../domain/health.js';
import type { Seed } from '../domain/reconcile.js';
import { redact } from '../domain/secrets.js';
import { STATUSES } from '../domain/source.js';
import type { SourceStatus } from '../domain/source-status.js';
import { iso } from '../domain/time.js';
import { parseJson, readConfigText, Unreadable } from './json-file.js';
import { oneOf, wholeNumber } from './typed.js';

/** source-health.json. Here `item_count` is what the last attempt gave: 0 after a failure. */
export interface HealthFile {
  interface_version: 'skrya.source-health.v1';
  updated_at: string;
  sources: Record<string, Omit<SourceStatus, 'topic_id' | 'source_id' | 'enabled' | 'url' | 'recent'>>;
}

export function healthFile(statuses: SourceStatus[], now: number): HealthFile {
  const entries = statuses.map(({ topic_id, source_id, enabled, url, recent, ...rest }) => [
    source_id,
    { ...rest, item_count: rest.consecutive_failures > 0 ? 0 : rest.item_count },
  ]);
  return {
    interface_version: 'skrya.source-health.v1',
    updated_at: iso(now),
    sources: Object.fromEntries(entries),
  };
}

// Another program wrote this file, and a value that it got wrong should cost that value only.
const count = wholeNumber(0, Number.MAX_SAFE_INTEGER / 2).catch(0);
const time = z
  .string()
  .transform((text) => parseDate(text, { timezone: null }))
  .catch(null);
const entrySchema = z.object({
  status: oneOf(STATUSES).catch('ok'),
  generation: count,
  consecutive_failures: count,
  item_count: count,
  last_fetch_at: time,
  last_success_at: time,
  last_error_at: time,
  failing_since: time,
  last_error: z
    .string()
    .transform((text) => errorLine(redact(text)) || null)
    .catch(null),
  last_error_kind: z.enum(ERROR_KINDS).nullable().catch(null),
});
const fileSchema = z.object({ sources: z.record(z.string(), entrySchema.nullable().catch(null)) });

function toSeed({ consecutive_failures, last_fetch_at, ...entry }: z.output<typeof entrySchema>): Seed {
  return {
    ...entry,
    error_count: consecutive_failures,
    fetched_at: last_fetch_at ?? entry.last_error_at ?? entry.last_success_at,
    last_error_kind: entry.last_error_kind ?? (entry.last_error?.startsWith('HTTP') ? 'http' : null),
    failing_since: consecutive_failures > 0 ? (entry.failing_since ?? entry.last_error_at) : null,
  };
}

/** What an existing source-health.json says, by source id. One that cannot be read says nothing. */
export function readSeeds(path: string): Map<string, Seed> {
  try {
    const sources = fileSchema.safeParse(parseJson(readConfigText(path) ?? '{}')).data?.sources ?? {};
    return new Map(
      Object.entries(sources).flatMap(([id, entry]) => (entry ? [[id, toSeed(entry)] as const] : [])),
    );
  } catch (error) {
    if (error instanceof Unreadable) return new Map();
    throw error;
  }
}
