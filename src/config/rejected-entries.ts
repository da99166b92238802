// What can be told of an entry of sources.json that cannot be used, so that it can be listed and removed.
import type { ConfigProblem } from '../util/errors.js';
import { fingerprint } from '../util/hashes.js';
import { oneLine, shorten } from '../util/text.js';
import { canonical, isRecord, text, toFlag } from '../util/typed.js';
import { redactUrl } from '../util/web/secrets.js';
import { entryId } from './list-editor.js';
import { selectorKeys } from './selectors.js';
import type { Selectors } from './types.js';

export type Mistake = Pick<ConfigProblem, 'field' | 'message'>;

export interface RejectedEntry {
  /** Whether it has an id that no earlier entry has. */
  hasId: boolean;
  name: string;
  type: string;
  /** With secrets masked. */
  url: string | null;
  enabled: boolean;
  selectors: Pick<Selectors, 'items' | 'fields'> | undefined;
  mistakes: Mistake[];
}

/** Stands for the id of an entry that has none. With its place alone, a second removal would take the next entry. */
export const entryHandle = (raw: unknown, position: number): string =>
  `#${position + 1}-${fingerprint(JSON.stringify(raw)).slice(0, 6)}`;

export function rejectedEntry(raw: unknown, position: number, hasId: boolean, mistakes: Mistake[]): RejectedEntry {
  const given = canonical(raw);
  // People also write a bare address in the list.
  const entry = isRecord(given) ? given : { url: given };
  const address = text.safeParse(entry.url).data;
  const url = address === undefined ? null : redactUrl(address);
  const name = text.safeParse(entry.name).data ?? entryId(raw) ?? url ?? `#${position + 1}`;
  const items = selectorKeys.items.safeParse(entry.items).data;
  return {
    hasId,
    name: shorten(oneLine(name), 200),
    type: text.safeParse(entry.type).data?.toLowerCase() ?? 'rss',
    url,
    enabled: !hasId || toFlag(entry.enabled) !== false,
    selectors: items ? { items, fields: selectorKeys.fields.safeParse(entry.fields).data ?? {} } : undefined,
    mistakes,
  };
}
