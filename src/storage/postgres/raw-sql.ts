import type { QueryArrayConfig } from 'pg';
import pg from 'pg';
import { StoreError } from '../../util/errors.js';
import type { SqlValue, Storage } from '../storage.js';
import { causeOf, isOutage } from './errors.js';
import type { Session } from './session.js';

const { BOOL, BYTEA, INT2, INT4, INT8, FLOAT4, FLOAT8, NUMERIC } = pg.types.builtins;
const NUMBER_TYPES = [INT2, INT4, INT8, FLOAT4, FLOAT8, NUMERIC];
/** Each comment and each quoted text, or else a placeholder of SQLite's. */
const TOKEN = /--.*|\/\*[\s\S]*?\*\/|'[^']*'|"[^"]*"|\?(\d*)/g;
const READS = /^[\s(]*(?:select|with|values|table|explain|show)\b/i;

/** As SQLite gives them: a flag is 0 or 1, and what JSON could not hold exactly is text. */
function toValue(type: number, text: string): SqlValue {
  if (type === BOOL) return Number(text === 't');
  if (type === BYTEA) return text.slice('\\x'.length);
  const isExact = Number.isFinite(Number(text)) && (!/^-?\d+$/.test(text) || Number.isSafeInteger(Number(text)));
  return NUMBER_TYPES.includes(type) && isExact ? Number(text) : text;
}

/** `?` works as in SQLite, unless the query has `$1` or there are no values. It is then an operator of JSON. */
function withNumberedValues(query: string, values: readonly SqlValue[]): string {
  if (values.length === 0 || /\$1\b/.test(query.replace(TOKEN, ''))) return query;
  let count = 0;
  return query.replace(TOKEN, (token, number: string | undefined) =>
    number === undefined ? token : `$${number || ++count}`,
  );
}

/** Runs the user's own query. `on` is in a transaction that cannot write, and the protocol lets in no second statement. */
export async function runQuery(
  on: Session,
  url: string,
  query: string,
  values: readonly SqlValue[],
): ReturnType<Storage['query']> {
  if (!READS.test(query.replace(TOKEN, ' ')))
    throw new StoreError('invalid_input', 'Bad query: only a query that reads is allowed, such as SELECT.');
  const types = { getTypeParser: (type: number) => (text: string) => toValue(type, text) };
  const config = { text: withNumberedValues(query, values), rowMode: 'array', queryMode: 'extended', types };
  await on.query('SAVEPOINT own');
  try {
    const { fields, rows } = await on.query(config as QueryArrayConfig, [...values]);
    // It may have changed a setting, which would stay with the connection.
    await on.query('ROLLBACK TO own');
    return { columns: fields.map(({ name }) => name), rows };
  } catch (error) {
    // The protocol's own error for a wrong number of values has the code of a broken connection.
    if (isOutage(error) && !/^bind message/.test(causeOf(error, url))) throw error;
    on.failure = undefined;
    throw new StoreError('invalid_input', `Bad query: ${causeOf(error, url)}.`);
  }
}
