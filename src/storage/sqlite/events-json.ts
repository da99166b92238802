// SQLite writes the exported events itself: decoding and encoding every text is a quarter of an idle refresh.

import { sql } from 'drizzle-orm';
import { runsOf } from '../../util/collections.js';
import { BETWEEN_EVENTS, EVENT_COLUMNS, eventOpening } from '../common.js';
import type { ItemRef } from '../rows/items.js';
import type { SourceKey } from '../rows/sources.js';
import type { SourceLabel } from '../storage.js';
import type { Connection } from './connection.js';
import { sourceItem as item } from './schema.js';
import { param, prepared } from './statements.js';

const OWN_KEYS = {
  ...Object.fromEntries(EVENT_COLUMNS.map((name) => [name, item[name]])),
  source_name: sql`coalesce(${item.source_name}, ${param('source_name')})`,
};

const selectJson = prepared((orm) => {
  const pairs = Object.entries(OWN_KEYS).map(([key, value]) => sql`${sql.raw(`'${key}'`)}, ${value}`);
  // Three objects become one by dropping the braces between them: the source's keys, the unknown ones, the item's.
  const unknownKeys = sql`coalesce(substr(${item.extra}, 2, length(${item.extra}) - 2) || ',', '')`;
  const ownKeys = sql`substr(json_object(${sql.join(pairs, sql`, `)}), 2)`;
  const event = sql`${param('opening')} || ${unknownKeys} || ${ownKeys}`;
  const events = sql`group_concat(${event}, ${BETWEEN_EVENTS} ORDER BY list.key)`;
  return orm
    .select({ bytes: sql<Buffer>`CAST(${events} AS BLOB)` })
    .from(sql`json_each(${param('numbers')}) AS list`)
    .crossJoin(item)
    .where(sql`${item.change_seq} = list.value`);
});

export function eventsJson(
  on: Connection,
  refs: readonly ItemRef[],
  labels: ReadonlyMap<SourceKey, SourceLabel>,
): Buffer {
  const parts: Buffer[] = [];
  for (const [key, own] of runsOf(refs, (ref) => ref.source_id)) {
    const label = labels.get(key) as SourceLabel;
    const [opening, source_name] = [eventOpening(label), label.source_name];
    const numbers = JSON.stringify(own.map((ref) => ref.change_seq));
    if (parts.length > 0) parts.push(Buffer.from(BETWEEN_EVENTS));
    for (const { bytes } of selectJson(on).all({ numbers, opening, source_name })) parts.push(bytes);
  }
  return Buffer.concat(parts);
}
