// Guesses which lists in some JSON are its news.
import type { FieldName } from '../../config/types.js';
import { MAX_ENTRIES } from '../../util/limits.js';
import { oneLine } from '../../util/text.js';
import { type Candidate, SAMPLE_SIZE } from '../suggestions.js';
import { guessFields } from './columns.js';
import { jsonIn } from './documents.js';
import { fieldOf, itemsOf, listAt } from './json-list.js';
import type { JsonDocument } from './parse-json.js';
import { pathOf } from './paths.js';

const MAX_STEPS = 20;
const MOST_LISTS = 200;
const MAX_PATH_LENGTH = 1000;

interface List {
  value: unknown;
  items: unknown[];
  steps: string[];
  name: string | undefined;
}

/** An object is a list when its values are alike, as in a table by id. */
function isTable(items: unknown[]): boolean {
  const [first = [], ...others] = items.slice(0, 5).map((item) => Object.keys(item as object));
  const names = new Set(first);
  return (
    others.length >= 2 && others.every((keys) => keys.filter((key) => names.has(key)).length > names.size / 2)
  );
}

function listsIn({ value: root, name }: JsonDocument): List[] {
  const lists: List[] = [];
  function visit(value: object, steps: string[]): void {
    const items = itemsOf(value) ?? [];
    if (items.length > 0 && items.length <= MAX_ENTRIES && (Array.isArray(value) || isTable(items)))
      lists.push({ value, items, steps, name });
    if (steps.length === MAX_STEPS) return;
    const inner = Object.entries(Array.isArray(value) ? value.slice(0, SAMPLE_SIZE) : value);
    for (const [key, each] of inner) if (each instanceof Object) visit(each, [...steps, key]);
  }
  if (root instanceof Object) visit(root, []);
  return lists;
}

/** The shortest path that a source would read as this very list. */
function pathTo({ value, steps, name }: List, documents: JsonDocument[], text: string): string | undefined {
  const paths = [steps, ...(name ? [[name, ...steps]] : [])].map(pathOf);
  const path = paths.find((it) => it.length < MAX_PATH_LENGTH && listAt(documents, it) === value);
  // On a page, `menu` or `main.posts` would be taken for CSS.
  const tag = /^[a-z][a-z\d]*(?=$|\.)/i.exec(path ?? '')?.[0];
  return tag && /^\s*</.test(text) && new RegExp(`<${tag}[\\s>]`, 'i').test(text) ? `$.${path}` : path;
}

function candidateOf({ items }: List): Omit<Candidate, 'items'> | null {
  const sample = items.slice(0, SAMPLE_SIZE);
  const guessed = guessFields(sample);
  if (!guessed.title) return null;
  const isDefault = (name: FieldName): boolean =>
    sample.every((item) => fieldOf(item, name, { fields: {} }) === fieldOf(item, name, { fields: guessed }));
  const fields = Object.entries(guessed).filter(([name]) => name === 'title' || !isDefault(name as FieldName));
  const titleOf = (item: unknown): string => oneLine(fieldOf(item, 'title', { fields: guessed }));
  // Bare strings are more often a page's own texts than its news.
  const weight = guessed.url ? 1 : guessed.title === '$' ? 0.1 : 0.5;
  return {
    fields: Object.fromEntries(fields),
    count: items.filter(titleOf).length,
    titles: sample.map(titleOf).filter(Boolean),
    weight,
  };
}

export async function listsInJson(text: string): Promise<Candidate[]> {
  const documents = await jsonIn(text);
  const longest = documents.flatMap(listsIn).sort((a, b) => b.items.length - a.items.length);
  return longest.slice(0, MOST_LISTS).flatMap((list) => {
    const candidate = candidateOf(list);
    const items = candidate && pathTo(list, documents, text);
    return items ? { items, ...candidate } : [];
  });
}
