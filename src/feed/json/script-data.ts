// The objects and arrays that a script spells out. The script is parsed, and never run.
import { type AnyNode, parse } from 'acorn';
import { isRecord } from '../../util/typed.js';
import { type JsonDocument, parseJson } from './parse-json.js';

const isNode = (value: unknown): value is AnyNode => isRecord(value) && typeof value.type === 'string';

/** The last name in `a`, `window.a` or `window["a"]`. */
function nameOf(node: AnyNode): string | undefined {
  if (node.type === 'MemberExpression') return nameOf(node.property);
  if (node.type === 'Literal') return String(node.value);
  return node.type === 'Identifier' ? node.name : undefined;
}

/** The text that `JSON.parse("…")` is given. */
function parsedText(node: AnyNode): string | undefined {
  if (node.type !== 'CallExpression' || nameOf(node.callee) !== 'parse') return undefined;
  const [text] = node.arguments;
  const value = text?.type === 'Literal' || text?.type === 'TemplateLiteral' ? literalOf(text) : null;
  return typeof value === 'string' ? value : undefined;
}

/** What would have to be computed is `null`. */
function literalOf(node: AnyNode | null): unknown {
  switch (node?.type) {
    case 'Literal':
      if (node.regex) return null;
      return /^\d{16,}$/.test(node.raw ?? '') ? node.raw : node.value;
    case 'TemplateLiteral':
      return node.expressions.length === 0 ? node.quasis[0]?.value.cooked : null;
    case 'ArrayExpression':
      return node.elements.map(literalOf);
    case 'ObjectExpression':
      return Object.fromEntries(
        node.properties.flatMap((it) => (it.type === 'Property' ? [[nameOf(it.key), literalOf(it.value)]] : [])),
      );
    case 'CallExpression': {
      const text = parsedText(node);
      return text ? (parseJson(text) ?? null) : null;
    }
    default:
      return null;
  }
}

function collect(node: AnyNode, found: JsonDocument[], name?: string): void {
  const value = literalOf(node);
  if (value instanceof Object) found.push({ value, name, length: node.end - node.start });
  else if (node.type === 'AssignmentExpression') collect(node.right, found, nameOf(node.left));
  else if (node.type === 'VariableDeclarator' && node.init) collect(node.init, found, nameOf(node.id));
  else for (const child of Object.values(node).flat().filter(isNode)) collect(child, found);
}

export function dataInScript(script: string): JsonDocument[] {
  const found: JsonDocument[] = [];
  try {
    collect(parse(script, { ecmaVersion: 'latest', allowImportExportEverywhere: true }), found);
    return found;
  } catch {
    // A page's other scripts may be fine, where one is a template, or nested past the stack.
    return [];
  }
}
