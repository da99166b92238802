import { MIB, overLimit } from '../../util/limits.js';

const DECLARATION = /<!ENTITY\s+([\w.-]+)\s+(?:"([^"]*)"|'([^']*)'|SYSTEM|PUBLIC)/g;
const REFERENCE = /&([\w.-]+);/g;
const PREDEFINED = ['amp', 'lt', 'gt', 'quot', 'apos'];
const MAX_EXPANSION = MIB;
const MAX_ENTITY_DEPTH = 10;

/**
 * Expands the entities that the DTD in `prolog` declares. An external one stands for nothing: no file or URL is
 * ever loaded. All expansions share one budget, so entities cannot multiply.
 */
export function expandDeclaredEntities(prolog: string, body: string): string {
  const declared = new Map<string, string>();
  for (const [, name = '', double, single] of prolog.slice(0, MIB).matchAll(DECLARATION)) {
    if (!PREDEFINED.includes(name)) declared.set(name, double ?? single ?? '');
  }
  if (declared.size === 0) return body;

  let spent = 0;
  function expand(text: string, depth: number): string {
    let result = '';
    let copied = 0;
    for (const { 0: reference, 1: name = '', index } of text.matchAll(REFERENCE)) {
      const value = declared.get(name);
      if (value === undefined) continue;
      spent += value.length + 1;
      if (spent > MAX_EXPANSION) throw overLimit(MAX_EXPANSION, 'characters of entity expansion');
      if (depth === MAX_ENTITY_DEPTH) throw overLimit(MAX_ENTITY_DEPTH, 'levels of nested entities');
      result += text.slice(copied, index) + expand(value, depth + 1);
      copied = index + reference.length;
    }
    return result + text.slice(copied);
  }
  return expand(body, 0);
}
