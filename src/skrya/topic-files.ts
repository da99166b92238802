import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Language } from '../domain/advice.js';
import { type ConfigProblem, codeOf, StoreError } from '../domain/errors.js';
import type { Declaration } from '../domain/reconcile.js';
import { compareText, normalize, oneLine, shorten } from '../domain/text.js';
import { type TopicPaths, topicPaths } from './data-root.js';
import { parseJson, readConfigText, Unreadable } from './json-file.js';
import { FieldError, toSourceConfig } from './source-config.js';
import { sourceId, sourceSchema } from './source-schema.js';
import { canonical, isRecord, language, text, toFlag } from './typed.js';

/** A topic's folder, as read. */
export interface Topic extends Declaration {
  name: string;
  language: Language;
  paths: TopicPaths;
  hasSourcesFile: boolean;
  problems: ConfigProblem[];
  /** Set when a whole file cannot be read. Nothing may then be changed for the topic. */
  unreadable: ConfigProblem | null;
}

/** The entries of a sources.json, each still unchecked. */
export function entriesIn(content: string): unknown[] {
  const file = canonical(parseJson(content));
  if (!isRecord(file) || !Array.isArray(file.sources))
    throw new Unreadable('must have the form {"sources": [...]}');
  return file.sources;
}

export function idOf(entry: unknown): string | undefined {
  const fields = canonical(entry);
  return isRecord(fields) ? sourceId.safeParse(fields.id).data : undefined;
}

function addSource(topic: Topic, root: string, raw: unknown, position: number, seen: Set<string>): void {
  const fields = canonical(raw);
  const entry = sourceSchema.safeParse(fields);
  const id = entry.data?.id ?? idOf(raw);
  const disabled = isRecord(fields) && toFlag(fields.enabled) === false;
  const report = (field: string | null, message: string): void => {
    topic.problems.push({ file: topic.paths.sources, source: id ?? `#${position + 1}`, field, message });
  };
  if (id !== undefined && seen.size === seen.add(id).size) {
    report('id', 'is repeated; the first entry is used');
    return;
  }
  try {
    if (entry.data)
      return void topic.sources.push(toSourceConfig(entry.data, { root, folder: topic.paths.folder, position }));
    for (const issue of entry.error.issues) report(issue.path.join('.') || null, issue.message);
  } catch (error) {
    if (!(error instanceof FieldError)) throw error;
    // Switching a source off is how people park one whose secret or address they no longer have.
    if (!disabled) report(error.field, error.message);
  }
  if (id === undefined) topic.incomplete = true;
  else topic.badEntries.set(id, { disabled });
}

function applyMeta(topic: Topic, content: string): void {
  const meta = canonical(parseJson(content));
  if (!isRecord(meta)) throw new Unreadable('must be an object, such as {"name": "AI", "language": "en"}');
  topic.name = oneLine(text.safeParse(meta.name).data ?? topic.id);
  const chosen = language.default('zh-CN').safeParse(meta.language);
  if (chosen.data) topic.language = chosen.data;
  else
    topic.problems.push({
      file: topic.paths.meta,
      source: null,
      field: 'language',
      message: chosen.error.issues[0]?.message ?? '',
    });
}

type Content = string | null | Unreadable;

function contentOf(path: string): Content {
  try {
    return readConfigText(path);
  } catch (error) {
    if (error instanceof Unreadable) return error;
    throw error;
  }
}

function parseTopic(root: string, id: string, meta: Content, sources: Content): Topic {
  const paths = topicPaths(root, id);
  const declaration = { id, sources: [], badEntries: new Map(), incomplete: false };
  const topic: Topic = {
    ...declaration,
    name: id,
    language: 'zh-CN',
    paths,
    hasSourcesFile: sources !== null,
    problems: [],
    unreadable: null,
  };
  const apply = (file: string, content: Content, use: (content: string) => void): void => {
    try {
      if (content instanceof Unreadable) throw content;
      if (content !== null) use(content);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      topic.unreadable ??= { file, source: null, field: null, message: error.message };
    }
  };
  apply(paths.meta, meta, (content) => applyMeta(topic, content));
  apply(paths.sources, sources, (content) => {
    const seen = new Set<string>();
    for (const [position, raw] of entriesIn(content).entries()) addSource(topic, root, raw, position, seen);
  });
  return topic;
}

/** The topics of a data root. The files are read on every call, and checked again only when they have changed. */
export class TopicFiles {
  private readonly cache = new Map<string, { inputs: string[]; topic: Topic }>();

  constructor(private readonly root: string) {}

  ids(): string[] {
    const folder = join(this.root, 'topics');
    const isFolder = (name: string): boolean =>
      statSync(join(folder, name), { throwIfNoEntry: false })?.isDirectory() === true;
    try {
      return readdirSync(folder)
        .filter((name) => !name.startsWith('.') && isFolder(name))
        .sort(compareText);
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return [];
      throw error;
    }
  }

  /** The same object for as long as the files and the secrets stay the same. */
  load(id: string): Topic {
    const paths = topicPaths(this.root, id);
    const [meta, sources] = [contentOf(paths.meta), contentOf(paths.sources)];
    const secrets = Object.keys(process.env).flatMap((name) =>
      name.startsWith('SKRYA_SECRET_') ? `${name}=${process.env[name]}` : [],
    );
    const inputs = [String(meta), String(sources), secrets.join('\0')];
    const cached = this.cache.get(id);
    if (cached?.inputs.every((input, i) => input === inputs[i])) return cached.topic;
    const topic = parseTopic(this.root, id, meta, sources);
    this.cache.set(id, { inputs, topic });
    return topic;
  }

  /** By folder or by name. Only listed folders can match, so a path never gets this far. */
  find(reference: string): Topic | undefined {
    const ids = this.ids();
    if (ids.includes(reference)) return this.load(reference);
    const wanted = normalize(reference);
    const matches = ids
      .map((id) => this.load(id))
      .filter(({ id, name }) => [id, name].map(normalize).includes(wanted));
    if (matches.length <= 1) return matches[0];
    const folders = matches.map(({ id }) => id).join(', ');
    throw new StoreError(
      'invalid_input',
      `Several topics are called "${reference}". Use the folder's name: ${folders}.`,
    );
  }

  require(reference: string): Topic {
    const topic = this.find(reference);
    if (topic) return topic;
    const known = shorten(this.ids().join(', '), 200);
    const fix = known ? `The topics are: ${known}.` : 'There are none yet; "source add <topic> <url>" makes one.';
    throw new StoreError('not_found', `No topic "${shorten(reference, 80)}" in ${this.root}. ${fix}`);
  }
}
