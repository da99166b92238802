// Finds the JSON in a response: all of it, what a wrapper holds, or what a page carries for its scripts.
import { MIB } from '../../util/limits.js';
import { type JsonDocument, parseJson } from './parse-json.js';

/** A script's syntax tree takes some fifty times its size. Plain JSON needs none, and may be longer. */
const MAX_PARSED_SCRIPTS = 2 * MIB;
const MAX_SCRIPTS = 1000;
/** A path is tried in each, and a program spells out small objects by the thousand. */
const MAX_DOCUMENTS = 1000;
const ASSIGNED_NAME = /([\w$]+)["'\]\s]*=\s*$/;

interface Script {
  text: string;
  id?: string;
  isComment?: boolean;
}

export const looksLikeJson = (text: string): boolean => /^\s*[{[]/.test(text);

/** What lies between the outermost brackets, whatever is around them: `callback(…);`, `)]}',` or `var a = …`. */
function unwrap({ text, id }: Script): JsonDocument | null {
  const start = text.search(/[{[]/);
  const end = text.lastIndexOf(text[start] === '{' ? '}' : ']') + 1;
  // More brackets after it would be more data, or the rest of a reply that is cut short.
  if (start < 0 || /[{[]/.test(text.slice(end)) || !/^\s*(?:\{\s*"|\[)/.test(text.slice(start))) return null;
  const value = parseJson(text.slice(start, end));
  const name = ASSIGNED_NAME.exec(text.slice(Math.max(0, start - 100), start))?.[1] ?? id;
  return value === undefined ? null : { value, name, length: end - start };
}

/** With its comments, where some frameworks keep their data. */
async function scriptsOf(html: string): Promise<Script[]> {
  const { Tokenizer } = await import('htmlparser2');
  const scripts: Script[] = [];
  const ignore = (): void => {};
  let open: Script | undefined;
  let attribute = '';
  const tokenizer = new Tokenizer(
    { decodeEntities: false },
    {
      onopentagname(start, end) {
        open = html.slice(start, end).toLowerCase() === 'script' ? { text: '' } : undefined;
        if (open) scripts.push(open);
      },
      onattribname(start, end) {
        attribute = html.slice(start, end).toLowerCase();
      },
      onattribdata(start, end) {
        if (open && attribute === 'id') open.id = html.slice(start, end);
      },
      ontext(start, end) {
        if (open) open.text += html.slice(start, end);
      },
      onclosetag() {
        open = undefined;
      },
      oncomment(start, end, endOffset) {
        scripts.push({ text: html.slice(start, end - endOffset), isComment: true });
      },
      onattribend: ignore,
      onattribentity: ignore,
      oncdata: ignore,
      ondeclaration: ignore,
      onend: ignore,
      onopentagend: ignore,
      onprocessinginstruction: ignore,
      onselfclosingtag: ignore,
      ontextentity: ignore,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  return scripts.filter(({ text }) => /[{[]/.test(text)).slice(0, MAX_SCRIPTS);
}

/** One script that is over a limit need not be the one with the list. */
function unwrapWithinLimits(script: Script): JsonDocument | null {
  try {
    return unwrap(script);
  } catch {
    return null;
  }
}

async function documentsOf(scripts: Script[]): Promise<JsonDocument[]> {
  const found: JsonDocument[][] = [];
  let allowance = MAX_PARSED_SCRIPTS;
  for (const script of scripts) {
    const plain = unwrapWithinLimits(script);
    if (plain) found.push([plain]);
    else if (!script.isComment && script.text.length <= allowance) {
      allowance -= script.text.length;
      found.push((await import('./script-data.js')).dataInScript(script.text));
    }
  }
  const longestFirst = found.flat().sort((a, b) => b.length - a.length);
  return longestFirst.slice(0, MAX_DOCUMENTS);
}

export async function jsonIn(text: string): Promise<JsonDocument[]> {
  if (looksLikeJson(text)) {
    const value = parseJson(text);
    return value === undefined ? [] : [{ value, length: text.length }];
  }
  if (/^\s*</.test(text)) return documentsOf(await scriptsOf(text));
  const plain = unwrap({ text });
  const wrapped = plain ? [plain] : await documentsOf([{ text }]);
  return wrapped.length > 0 ? wrapped : documentsOf(await scriptsOf(text));
}
