import { getTableColumns, type Placeholder, sql, type Table } from 'drizzle-orm';

export const param = sql.placeholder;

/** A placeholder named after each of `names`. Drizzle fills them in `set()` too, though its types do not say so. */
export function params<Name extends string>(names: readonly Name[]): Record<Name, Placeholder & never> {
  return Object.fromEntries(names.map((name) => [name, param(name)])) as Record<Name, Placeholder & never>;
}

/** A placeholder for every column, so that a whole row can be handed to a prepared insert. */
export function rowParams<T extends Table>(table: T): Record<keyof T['$inferSelect'], Placeholder> {
  return params(Object.keys(getTableColumns(table))) as Record<keyof T['$inferSelect'], Placeholder>;
}
