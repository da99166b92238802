// What must not get into a database that every host, and its backups, can read.
import { visit } from 'jsonc-parser';
import { withoutVariables } from '../config/secret-variables.js';
import { canonicalKey } from '../util/typed.js';
import { isSecretName, secretsInUrl } from '../util/web/secrets.js';

/** Messages mask every header's value. These alone are known to be no secret. */
const PLAIN_HEADER =
  /^(?:accept\w*|user_agent|referer|origin|content_type|cache_control|pragma|dnt|sec_\w+|x_requested_with)$/;
/** All else under `notify` is, or may be, a target's address or secret. */
const PLAIN_TARGET_KEYS = ['format', 'topics', 'chat_id'];
const LOGIN = /(?:^|["\s]|\/\/)(?!mailto:)[^\s"/:@]{1,100}:[^\s"/]{1,200}@/;
/** `"name": "value"` in a comment, and a header written as the one text `Name: value`. */
const NAMED_VALUE = /([\w-]{1,100})(?:"\s*:\s*"?|(?<=authorization|cookie|-key|-token): )([^"\n]*)/gi;
/** On RSSHub these open the instance, however much they look like a search. */
const RSSHUB_KEY = /[?&](?:key|code)=[^&\s"]/i;
const ORDINARY_WORD = /^(?:bearer|basic|token|digest|false|true|none)$/i;

/** Whether more is there than a scheme's word or the names of cookies. `?key=AI` is a search. */
function couldBeCredential(value: string): boolean {
  const pieces = value.replace(/(?<=^|;\s*)[\w-]{1,100}=(?!=)/g, ' ').split(/[\s;,{}[\]]/);
  return pieces.some((piece) => /^[!-~]{4,}$/.test(piece) && !ORDINARY_WORD.test(piece));
}

/** By the signs that any text can have: a login, a secret in a query, or a secret's name before a value. */
function showsCredential(text: string): boolean {
  const inAddresses = text.split(/[\s"]/).flatMap(secretsInUrl);
  const named = [...text.matchAll(NAMED_VALUE)].flatMap(([, name = '', value = '']) =>
    isSecretName(name) ? value : [],
  );
  return LOGIN.test(text) || [...inAddresses, ...named].some(couldBeCredential);
}

/** `keys` lead from the top of the file to the value. */
function isCredential(keys: string[], value: string): boolean {
  const key = keys.at(-1) ?? '';
  const typed = withoutVariables(value);
  if (showsCredential(typed)) return true;
  if (keys[0] === 'notify') return !PLAIN_TARGET_KEYS.includes(key) && typed === value && value.trim() !== '';
  if (keys.some((it) => /^headers?$/.test(it))) return !PLAIN_HEADER.test(key) && couldBeCredential(typed);
  if (/^(?:route|instance|instance_urls)$/.test(key)) return RSSHUB_KEY.test(typed);
  return isSecretName(key) && couldBeCredential(typed);
}

/** A comment may be a target or headers that were switched off, which cannot be parsed to find out. */
function mayHideCredential(comment: string, isSettings: boolean): boolean {
  const typed = withoutVariables(comment);
  const hasAddress = comment
    .split(/[\s"]/)
    .some((word) => word.includes('://') && withoutVariables(word) === word);
  const hasRsshubKey = /"(?:route|instance\w*)"/.test(typed) && RSSHUB_KEY.test(typed);
  const hasHeaders = /"(?:headers|x-[\w-]+)"\s*:/i.test(comment) && typed === comment;
  return showsCredential(typed) || hasRsshubKey || hasHeaders || (isSettings && hasAddress);
}

/** The first line of a file that has a credential, or `null`. It visits all that is typed, repeated keys too. */
export function lineWithCredential(text: string, isSettings: boolean): number | null {
  const lines: number[] = [];
  visit(
    text,
    {
      onLiteralValue(value: unknown, _offset, _length, line, _column, pathTo) {
        const keys = pathTo().flatMap((key) => (typeof key === 'string' ? canonicalKey(key) : []));
        if (value !== null && isCredential(keys, String(value))) lines.push(line + 1);
      },
      onObjectProperty(key, _offset, _length, line) {
        if (mayHideCredential(key, isSettings)) lines.push(line + 1);
      },
      onComment(offset, length, line) {
        if (mayHideCredential(text.slice(offset + 2, offset + length), isSettings)) lines.push(line + 1);
      },
    },
    { allowTrailingComma: true },
  );
  return lines[0] ?? null;
}
