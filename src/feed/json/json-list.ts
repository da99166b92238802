// A list in any JSON document, read by dotted paths.

import type { FieldName, Selectors, Suggestion } from '../config/types.js';
import { SourceError } from '../util/failure.js';
import { checkJsonShape } from '../util/files/json-shape.js';
import { MAX_ENTRIES, MAX_NODES, overLimit } from '../util/limits.js';
import { oneLine, shorten } from '../util/text.js';
import { isRecord } from '../util/typed.js';
import { isBotWall } from '../util/web/bot-wall.js';
import type { Feed, FeedContext } from './feed.js';
import { checkMainFields, matchesNothing, siteEntry } from './feed.js';
import { htmlToText, titleText } from './html-text.js';

/** Tried in order for a field that is not given. */
const USUAL_KEYS: Partial<Record<FieldName, string[]>> = {
  title: ['title', 'name', 'headline'],
  url: ['url', 'link', 'html_url', 'href'],
  description: ['description', 'summary'],
  published_at: ['published_at', 'date', 'created_at'],
};
const TEXT_FIELDS: FieldName[] = ['title', 'description', 'content'];
const STRING_OR_LONG_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])/g;

/** Ids are often too long for a JavaScript number, and one that was rounded would link to nothing. */
function parseDocument(json: string): unknown {
  checkJsonShape(json, MAX_NODES);
  try {
    return JSON.parse(
      /\d{16}/.test(json)
        ? json.replace(STRING_OR_LONG_NUMBER, (found) => (found.startsWith('"') ? found : `"${found}"`))
        : json,
    );
  } catch {
    throw isBotWall(json)
      ? new SourceError('blocked', 'A bot wall answered in place of the JSON')
      : new SourceError('parse', 'The response is not valid JSON');
  }
}

/** `a.b`, `a.0` or `a[0]`. `$` or `.` alone is the value itself. */
function valueAt(start: unknown, path: string): unknown {
  const steps = path
    .replace(/^\$(?=$|[.[])/, '')
    .split(/[.[\]]/)
    .filter((step) => step && step !== '*');
  return steps.reduce(
    (value, step) =>
      value instanceof Object && Object.hasOwn(value, step) ? (value as Record<string, unknown>)[step] : undefined,
    start,
  );
}

const asText = (value: unknown): string =>
  typeof value === 'string' || typeof value === 'number' ? String(value) : '';

/** A path, or a text with `{path}` in it. A text that lacks one of its values is no text at all. */
function fill(item: unknown, template: string, isUrl: boolean): string {
  if (!template.includes('{')) return asText(valueAt(item, template));
  let isWhole = true;
  const text = template.replace(/\{([^{}]+)\}/g, (_, path: string, at: number) => {
    const value = asText(valueAt(item, path.trim()));
    isWhole &&= value !== '';
    return isUrl && template.slice(0, at).includes('?') ? encodeURIComponent(value.toWellFormed()) : value;
  });
  return isWhole ? text : '';
}

function fieldOf(item: unknown, name: FieldName, { fields }: Pick<Selectors, 'fields'>): string {
  const paths = fields[name] === undefined ? (USUAL_KEYS[name] ?? []) : [fields[name]];
  const text = paths.map((path) => fill(item, path, name.endsWith('url'))).find(Boolean) ?? '';
  if (name === 'title') return titleText(text);
  return name === 'description' || name === 'content' ? htmlToText(text, false) : text;
}

export function readJsonList(json: string, selectors: Selectors, context: FeedContext): Feed {
  const list = valueAt(parseDocument(json), selectors.items);
  const items = list instanceof Object ? Object.values(list) : null;
  if (!items || (!Array.isArray(list) && !items.every(isRecord))) throw matchesNothing('items', selectors.items);
  if (items.length > MAX_ENTRIES) throw overLimit(MAX_ENTRIES, 'entries');
  checkMainFields(selectors, items.length, (name) => items.some((item) => fieldOf(item, name, selectors)));
  const hasText = (item: unknown): boolean => TEXT_FIELDS.some((name) => fieldOf(item, name, selectors));
  if (items.length > 0 && !items.some(hasText))
    throw new SourceError(
      'parse',
      `The items at "${shorten(selectors.items, 150)}" have no title. Give its path as fields.title`,
    );
  const entries = items.map((item) =>
    context.finish(siteEntry((name) => fieldOf(item, name, selectors), context.baseUrl, context.timezone)),
  );
  return { title: '', entries, ttlSeconds: null, truncated: false, type: 'json' };
}

/** The path of the first title in an object, however deep. */
function titlePath(item: unknown): string | undefined {
  if (!isRecord(item)) return undefined;
  const own = USUAL_KEYS.title?.find((key) => typeof item[key] === 'string');
  return (
    own ??
    Object.entries(item)
      .map(([key, value]) => [key, titlePath(value)])
      .find(([, path]) => path)
      ?.join('.')
  );
}

function* listsIn(value: unknown, path: string[]): Generator<Suggestion> {
  if (isRecord(value)) for (const [key, inner] of Object.entries(value)) yield* listsIn(inner, [...path, key]);
  const title = Array.isArray(value) ? titlePath(value[0]) : undefined;
  if (!Array.isArray(value) || !title) return;
  const titles = value.slice(0, 3).map((item) => shorten(oneLine(fill(item, title, false)), 100));
  yield { items: path.join('.') || '$', fields: { title }, count: value.length, titles };
}

/** The longest lists of things that have a title. */
export const suggestForJson = (json: string): Suggestion[] =>
  [...listsIn(parseDocument(json), [])].sort((a, b) => b.count - a.count).slice(0, 3);
