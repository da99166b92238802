import type * as z from 'zod';
import type { Context } from '../context/context.js';
import type { Responses, Store } from './api.js';

export const TOPIC = '/api/topics/:topic';
export const SOURCE = `${TOPIC}/sources/:id`;

export interface ToolFacts {
  name: string;
  /** `destroys` means that something of the user's is gone or replaced afterwards. */
  effect: 'reads' | 'writes' | 'destroys';
  /** It talks to the web. */
  fetches?: true;
}

/** How an operation is offered over HTTP and MCP. Without `route` or `tool`, none is made for it. */
export interface Offer<Input extends z.ZodObject = z.ZodObject, Name extends keyof Responses = keyof Responses> {
  /** For /openapi.json. */
  summary?: string;
  route?: { name: Name; method: 'GET' | 'POST' | 'DELETE'; path: string; status?: 201 };
  /** It takes `input`, a topic, and these `arguments`. */
  tool?: ToolFacts & { arguments?: z.ZodRawShape };
  /** The tool's, written for a model. */
  description?: string;
  /** The query of a GET, or else the body. */
  input?: Input;
  /** From a request to the method. `topic` and `id` are there if the route's path or the tool has them. */
  call(store: Store, request: z.output<Input> & { topic: string; id: string }): Promise<Responses[Name] & object>;
}

/** A method's work: it checks its arguments, loads its feature, and calls it. */
type RunOf<Method> = Method extends (...values: infer Values) => infer Result
  ? (context: Context, ...values: Values) => Result
  : never;

/** One declaration for each of these methods of `Store`: its work, alone or with an offer. */
export type Operations<Methods> = {
  [Name in keyof Methods]: RunOf<Methods[Name]> | Offered<RunOf<Methods[Name]>>;
};
type Offered<Run> = Offer & { run: Run };

/** Only ties the types of `call` to its own schema and answer. */
export const operation = <Run, Input extends z.ZodObject, Name extends keyof Responses>(
  definition: Offer<Input, Name> & { run: NoInfer<Run> },
): Offered<Run> => definition;
