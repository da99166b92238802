import * as z from 'zod';
import type { IngestFormat } from '../config/settings.js';
import { PRODUCT } from '../package.js';
import { parseDate } from '../util/dates/parse-date.js';
import { StoreError } from '../util/errors.js';
import { parseJsonInput } from '../util/files/input-file.js';
import { checkSize } from '../util/files/json-file.js';
import { MAX_ENTRIES, MAX_INGEST_BYTES } from '../util/limits.js';
import { printable, shorten } from '../util/text.js';
import { INGEST_V1, INGEST_V2 } from './layouts.js';

const time = z.string('must be a time, as text').nullish();
const list = z.array(z.unknown(), 'must be a list').optional();

/** An ingest file in any of the three layouts. Its items are checked one by one, so that a bad one costs no other. */
export const ingestSchema = z.looseObject(
  {
    interface_version: z.enum([INGEST_V1, INGEST_V2], `must be ${INGEST_V1} or ${INGEST_V2}`).optional(),
    retrieved_at: time,
    fetched_at: time,
    items: list,
    events: list,
  },
  'must be an object with an "items" or "events" list',
);
const producerSchema = z.object({ name: z.literal(PRODUCT) });

export interface IngestFile {
  layout: IngestFormat;
  items: unknown[];
  takenAt: string | null;
  writtenByStore: boolean;
  warnings: string[];
}

/** `name` is what to call the content in an error. */
export function readIngest(name: string, content: string | Uint8Array): IngestFile {
  checkSize(name, Buffer.byteLength(content), MAX_INGEST_BYTES);
  const { data: file, error } = ingestSchema.safeParse(parseJsonInput(name, content));
  if (!file)
    throw new StoreError(
      'invalid_input',
      `${[name, ...(error.issues[0]?.path ?? []), error.issues[0]?.message].join(': ')}.`,
    );
  if (!file.items && !file.events)
    throw new StoreError('invalid_input', `${name} has neither an "items" nor an "events" list.`);
  const items = [...(file.events ?? []), ...(file.items ?? [])];
  if (items.length > MAX_ENTRIES)
    throw new StoreError('too_large', `${name} has more than the limit of ${MAX_ENTRIES} items.`);
  const stamp = file.retrieved_at ?? file.fetched_at ?? '';
  const takenAt = parseDate(stamp, { timezone: null });
  return {
    layout: file.events ? 'events' : file.interface_version === INGEST_V2 ? 'items' : 'v1',
    items,
    takenAt,
    warnings:
      stamp.trim() && !takenAt
        ? [`${name}: its own time, "${shorten(printable(stamp), 40)}", cannot be read.`]
        : [],
    writtenByStore: producerSchema.safeParse(file.producer).success,
  };
}
