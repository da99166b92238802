import type * as z from 'zod';
import type { Store } from '../api.js';
import type { StoreEvent } from '../items/event.js';
import * as request from '../requests.js';
import { wholeNumber } from '../util/typed.js';

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  input: Input;
  /** `destroys` means that something of the user's is gone or replaced afterwards. */
  effect: 'reads' | 'writes' | 'destroys';
  /** It talks to the web. */
  fetches?: true;
  /** A result that is a page of a list has `total` or `has_more`, and its list is the first one but `problems`. */
  call(store: Store, input: z.output<Input>, signal: AbortSignal): Promise<object>;
}

/** Only ties each call's types to its own schema. */
export const tool = <Input extends z.ZodObject>(definition: Tool<Input>): Tool => definition;

export const topicArgument = request.topicName.describe('A topic_id or name from list_topics.');
export const offsetArgument = request.offset.describe(
  'How many to pass over: the next_offset of the previous answer.',
);
export const limitArgument = (usual: number) =>
  wholeNumber(1, 50).optional().describe(`How many, at most 50. ${usual} if left out.`);

/** For a list that the library gives whole. */
export const pageFrom = <T>(key: string, all: T[], offset: number | undefined): object => ({
  [key]: all.slice(offset),
  total: all.length,
});

/** What an agent needs to write about an event. Unknown keys, which could be of any size, stay behind. */
export function brief({
  event_id,
  source_id,
  source_name,
  title,
  description,
  url,
  published_at,
  first_seen_at,
  notice,
}: StoreEvent): object {
  return { event_id, source_id, source_name, title, description, url, published_at, first_seen_at, notice };
}
