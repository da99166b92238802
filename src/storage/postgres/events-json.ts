// The server writes the exported events itself, which spares decoding and encoding every text.
import { sql } from 'drizzle-orm';
import { BETWEEN_EVENTS, EVENT_COLUMNS, eventOpening } from '../common.js';
import type { ItemRef } from '../rows/items.js';
import type { SourceKey } from '../rows/sources.js';
import type { SourceLabel } from '../storage.js';
import type { Session } from './session.js';
import { givenRows } from './statements.js';

const OWN_KEYS = sql.raw(
  EVENT_COLUMNS.map((name) => `'"${name}":', coalesce(to_json(item.${name})::text, 'null'), ','`).join(', '),
);

export async function eventsJson(
  on: Session,
  refs: readonly ItemRef[],
  labels: ReadonlyMap<SourceKey, SourceLabel>,
): Promise<Buffer> {
  const sources = [...labels].map(([source_id, label]) => ({
    source_id,
    opening: eventOpening(label),
    name: label.source_name,
  }));
  const unknownKeys = sql`substr(item.extra, 2, length(item.extra) - 2) || ','`;
  const sourceName = sql`to_json(coalesce(item.source_name, given.name))`;
  const event = sql`concat(given.opening, ${unknownKeys}, ${OWN_KEYS}, '"source_name":', ${sourceName}, '}')`;
  const { rows } = await on.orm.execute<{ events: string | null }>(sql`
    SELECT string_agg(${event}, ${BETWEEN_EVENTS} ORDER BY list.place) AS events
    FROM unnest(${sql.param(refs.map((ref) => ref.change_seq))}::bigint[]) WITH ORDINALITY AS list(change_seq, place)
    CROSS JOIN LATERAL (SELECT * FROM source_item WHERE change_seq = list.change_seq OFFSET 0) item
    JOIN ${givenRows(sources, { source_id: 'text', opening: 'text', name: 'text' })} ON given.source_id = item.source_id`);
  return Buffer.from(rows[0]?.events ?? '');
}
