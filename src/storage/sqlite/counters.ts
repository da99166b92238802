import { eq } from 'drizzle-orm';
import type { Connection } from './connection.js';
import { counter } from './schema.js';
import { param, params, prepared, rowParams } from './statements.js';

type Counter = 'created_at' | 'change_seq' | 'index_entries_cleared';

const select = prepared((orm) =>
  orm
    .select()
    .from(counter)
    .where(eq(counter.name, param('name'))),
);
const upsert = prepared((orm) =>
  orm
    .insert(counter)
    .values(rowParams(counter))
    .onConflictDoUpdate({ target: counter.name, set: params(['value']) }),
);

export const readCounter = (on: Connection, name: Counter): number => select(on).all({ name })[0]?.value ?? 0;

export function setCounter(on: Connection, name: Counter, value: number): void {
  upsert(on).run({ name, value });
}
