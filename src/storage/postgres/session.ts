import type { NodePgDatabase } from 'drizzle-orm/node-postgres';
import { drizzle } from 'drizzle-orm/node-postgres';
import type { PoolClient, QueryConfig, QueryResult } from 'pg';

/** PostgreSQL's text cannot hold NUL. What is stored has been cleaned of it, but what is asked for has not. */
const withoutNul = (value: unknown): unknown =>
  typeof value === 'string'
    ? value.replaceAll('\0', '\ufffd')
    : Array.isArray(value)
      ? value.map(withoutNul)
      : value;

/** One transaction's connection. */
export class Session {
  readonly orm: NodePgDatabase;
  /** The first error of the database itself, as opposed to one that the work threw. Drizzle's own would quote the rows. */
  failure: unknown;

  constructor(
    private readonly client: PoolClient,
    readonly hostId: string,
  ) {
    this.orm = drizzle({ client: { query: this.query.bind(this) } as unknown as PoolClient });
  }

  async query(query: string | QueryConfig, values?: unknown[]): Promise<QueryResult> {
    try {
      return await this.client.query(query, values?.map(withoutNul));
    } catch (error) {
      this.failure ??= error;
      throw error;
    }
  }
}
