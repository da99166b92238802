import type * as z from 'zod';
import type { Store } from '../../api.js';
import type { ReadThread } from '../reads/read-thread.js';
import type { Responses } from './responses.js';

export interface Call<Query, Body> {
  store: Store;
  topic: string;
  id: string;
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
  /** Whether it answers with an ETag, and with 304 to If-None-Match. */
  cached?: true;
  handle(call: Call<z.output<Query>, z.output<Body>>): Promise<Responses[Operation] | Response>;
}

/** Only ties each handler's types to its own schemas. */
export const route = <Query extends z.ZodObject, Body extends z.ZodObject, Operation extends keyof Responses>(
  definition: Route<Query, Body, Operation>,
): Route => definition;

export const TOPIC = '/api/topics/:topic';
