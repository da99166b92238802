// Statements that run thousands of times in a refresh. Drizzle builds and types them, and better-sqlite3 runs them:
// Drizzle's own prepared queries inspect every parameter and column on every call, at more cost than the SQL.
import type Sqlite from 'better-sqlite3';
import { Column, getTableColumns, is, Param, Placeholder, sql, type Table } from 'drizzle-orm';
import type { BetterSQLite3Database } from 'drizzle-orm/better-sqlite3';
import type { Connection } from './database.js';

export const param = sql.placeholder;

/** A placeholder named after each of `names`. Drizzle takes them in `set()` too, though its types do not say so. */
export function params<Name extends string>(names: readonly Name[]): Record<Name, never> {
  return Object.fromEntries(names.map((name) => [name, param(name)])) as Record<Name, never>;
}

/** A placeholder for every column, so that a whole row can be handed to an insert. */
export function rowParams<T extends Table>(table: T): Record<keyof T['$inferSelect'], Placeholder> {
  return params(Object.keys(getTableColumns(table))) as Record<keyof T['$inferSelect'], Placeholder>;
}

interface Query {
  toSQL(): { sql: string; params: unknown[] };
  _: { result: unknown; selectedFields?: Record<string, unknown> };
}

type RowOf<Q extends Query> = Q['_']['result'] extends (infer Row)[] ? Row : never;

/** `values` has a key for each placeholder. */
export interface Statement<Row> {
  run(values: object): void;
  all(values: object): Row[];
}

function binder(given: unknown[]): (values: object) => unknown[] {
  const slots = given.map((slot) => (is(slot, Param) ? slot.value : slot));
  const names = slots.map((slot) => (is(slot, Placeholder) ? slot.name : null));
  return (values) =>
    names.map((name, i) => {
      if (name === null) return slots[i];
      const value = (values as Record<string, unknown>)[name];
      if (value === undefined) throw new Error(`No value for the placeholder ${name}`);
      return typeof value === 'boolean' ? Number(value) : value;
    });
}

function rowReader(fields: Record<string, unknown>): (cells: unknown[]) => object {
  const names = Object.keys(fields);
  const isFlag = Object.values(fields).map((field) => is(field, Column) && field.dataType === 'boolean');
  // Copies of a parsed object share one compact shape. An object grown key by key becomes a slow hash table.
  const blank = JSON.parse(JSON.stringify(Object.fromEntries(names.map((name) => [name, null]))));
  return (cells) => {
    const row = { ...blank };
    for (let i = 0; i < names.length; i++) row[names[i] as string] = isFlag[i] ? cells[i] === 1 : cells[i];
    return row;
  };
}

function compile<Q extends Query>(sqlite: Sqlite.Database, query: Q): Statement<RowOf<Q>> {
  const built = query.toSQL();
  const statement = sqlite.prepare<[unknown[]], unknown[]>(built.sql);
  if (statement.reader) statement.raw();
  const bind = binder(built.params);
  const read = rowReader(statement.reader ? (query._.selectedFields ?? {}) : {});
  return {
    run: (values) => void statement.run(bind(values)),
    all: (values) => statement.all(bind(values)).map(read) as RowOf<Q>[],
  };
}

/** Makes something on first use, once for each connection. */
export function perConnection<T>(make: (on: Connection) => T): (on: Connection) => T {
  const cache = new WeakMap<Connection, T>();
  return (on) => {
    if (!cache.has(on)) cache.set(on, make(on));
    return cache.get(on) as T;
  };
}

/** Prepares a set of Drizzle queries. A select among them must name a flat set of columns. */
export function prepared<Queries extends Record<string, Query>>(build: (orm: BetterSQLite3Database) => Queries) {
  return perConnection(({ orm, sqlite }) => {
    const entries = Object.entries(build(orm)).map(([name, query]) => [name, compile(sqlite, query)]);
    return Object.fromEntries(entries) as { [Name in keyof Queries]: Statement<RowOf<Queries[Name]>> };
  });
}
