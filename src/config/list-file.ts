import type * as z from 'zod';
import { isFirstSight } from '../util/collections.js';
import type { ConfigProblem } from '../util/errors.js';
import { firstProblems } from '../util/errors.js';
import { readConfigText, Unreadable } from '../util/files/json-file.js';
import { canonical } from '../util/typed.js';
import type { ListName } from './list-editor.js';
import { entriesIn, entryId } from './list-editor.js';
import type { Topic } from './topic.js';

export type ListOwner = Pick<Topic, 'paths' | 'standIns'>;

export interface CheckedList<T> {
  entries: T[];
  problems: ConfigProblem[];
}

function rawEntries(file: string, list: ListName, standIn: string | undefined): unknown[] | Unreadable {
  try {
    const content = standIn ?? readConfigText(file);
    return content === null ? [] : entriesIn(content, list);
  } catch (error) {
    if (error instanceof Unreadable) return error;
    throw error;
  }
}

/** Reads rules or threads. A bad entry is a problem, and costs no other. A file that is not there is an empty list. */
export function readListFile<T>(
  topic: ListOwner,
  list: 'rules' | 'threads',
  schema: z.ZodType<T>,
): CheckedList<T> {
  const file = topic.paths[list];
  const raws = rawEntries(file, list, topic.standIns[file]);
  if (raws instanceof Unreadable)
    return { entries: [], problems: [{ file, source: null, field: null, message: raws.message }] };

  const entries: T[] = [];
  const problems: ConfigProblem[] = [];
  const ids = new Set<string>();
  for (const [position, raw] of raws.entries()) {
    const id = entryId(raw) ?? `#${position + 1}`;
    const place = { file, source: null, [list === 'rules' ? 'rule' : 'thread']: id };
    const { data, error } = schema.safeParse(canonical(raw));
    if (!isFirstSight(ids, id))
      problems.push({ ...place, field: 'id', message: 'is repeated; the first entry is used' });
    else if (data) entries.push(data);
    else
      for (const { path, message } of error?.issues ?? [])
        problems.push({ ...place, field: path.join('.') || null, message });
  }
  return { entries, problems: firstProblems(problems) };
}
