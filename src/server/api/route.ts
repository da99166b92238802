import type * as z from 'zod';
import type { Responses, Store } from '../../store/api.js';
import type { ReadThread } from '../reads/read-thread.js';

export interface Call<Query, Body> {
  store: Store;
  /** Only those that the route's path names are there. */
  path: { topic: string; id: string };
  query: Query;
  body: Body;
  reads: ReadThread;
  ifNoneMatch: string | undefined;
}

export interface Route<
  Query extends z.ZodObject = z.ZodObject,
  Body extends z.ZodObject = z.ZodObject,
  Operation extends keyof Responses = keyof Responses,
> {
  method: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  path: string;
  operation: Operation;
  summary: string;
  query?: Query;
  body?: Body;
  status?: 201;
  /** Of the answer, if that is not JSON. */
  mediaType?: string;
  /** Whether it answers with an ETag, and with 304 to If-None-Match. */
  cached?: true;
  handle(call: Call<z.output<Query>, z.output<Body>>): Promise<Responses[Operation] | Response>;
}

/** Only ties each handler's types to its own schemas. */
export const route = <Query extends z.ZodObject, Body extends z.ZodObject, Operation extends keyof Responses>(
  definition: Route<Query, Body, Operation>,
): Route => definition;
