import { getNodeValue, type Node, parseTree } from 'jsonc-parser';
import { replaceFile } from '../util/files/atomic.js';
import { appendElements, appendProperty, removeNode, replaceNode } from '../util/files/json-edit.js';
import { decodeText, MAX_CONFIG_BYTES, readIfPresent, readingConfig } from '../util/files/json-file.js';
import { canonical, canonicalKey, isRecord } from '../util/typed.js';
import { entriesIn, entryId } from './topic.js';

const EMPTY_FILE = '{\n  "sources": []\n}\n';
const BOM = '\ufeff';

/** The last one, as that is the one a JSON parser keeps. */
const propertyOf = (object: Node | undefined, key: string): Node | undefined =>
  object?.children?.findLast((property) => canonicalKey(String(property.children?.[0]?.value)) === key);

/** A sources.json being edited. Comments, layout and unknown keys stay as they are. */
export class SourcesEditor {
  constructor(public text: string) {}

  /** Every entry that is an object, wrong ones too, under canonical keys. */
  entries(): Record<string, unknown>[] {
    return entriesIn(this.text).map(canonical).filter(isRecord);
  }

  entry(id: string): Record<string, unknown> | undefined {
    return this.entries().find((entry) => entryId(entry) === id);
  }

  add(entries: object[]): void {
    if (entries.length > 0) this.text = appendElements(this.text, this.list(), entries);
  }

  /** Sets one key of an entry. `undefined` removes the key. */
  set(id: string, key: string, value: unknown): void {
    const entry = this.nodeOf(id);
    const property = propertyOf(entry, key);
    const current = property?.children?.[1];
    if (value === undefined) this.text = property ? removeNode(this.text, property) : this.text;
    else if (current) this.text = replaceNode(this.text, current, value);
    else if (entry) this.text = appendProperty(this.text, entry, key, value);
  }

  /** Repeats of the id go too, or the next one would take its place. */
  remove(id: string): void {
    for (let node = this.nodeOf(id); node; node = this.nodeOf(id)) this.text = removeNode(this.text, node);
  }

  private list(): Node {
    const list = propertyOf(parseTree(this.text, [], { allowTrailingComma: true }), 'sources')?.children?.[1];
    if (!list) throw new Error('sources.json has no list, though it was checked');
    return list;
  }

  private nodeOf(id: string): Node | undefined {
    return this.list().children?.find((node) => entryId(getNodeValue(node)) === id);
  }
}

/** Reads, edits and replaces the file. The caller holds the write lock, so that no other edit is lost. */
export function editSourcesFile<T>(path: string, edit: (editor: SourcesEditor) => T): T {
  return readingConfig(path, () => {
    const bytes = readIfPresent(path, MAX_CONFIG_BYTES);
    const original = bytes ? decodeText(bytes) : EMPTY_FILE;
    entriesIn(original);
    const editor = new SourcesEditor(original);
    const result = edit(editor);
    if (editor.text === original) return result;
    // Checked again, so that no mistake of ours can ever reach the user's file.
    entriesIn(editor.text);
    replaceFile(path, (bytes?.toString('utf8', 0, 3) === BOM ? BOM : '') + editor.text);
    return result;
  });
}
