// What must not get into a database that every host, and its backups, can read.
import { visit } from 'jsonc-parser';
import { withoutVariables } from '../config/secret-variables.js';
import { canonicalKey } from '../util/typed.js';
import { isSecretName, secretsInUrl } from '../util/web/secrets.js';

/** Messages mask every header's value. These alone are known to be no secret. */
const PLAIN_HEADER =
  /^(?:(?:accept|content_|if_|sec_|x_forwarded_)\w*|\w+_version|user_agent|referer|origin|host|from|connection|te|prefer|priority|range|cache_control|pragma|dnt|x_real_ip|x_requested_with)$/;
/** All else under `notify` and `deliver` is, or may be, a target's address or secret. */
const PLAIN_TARGET_KEY = /^(?:format|topics|chat_id|from|to|id|at|days|timezone|limit|since|channel)$/;
const LOGIN = /\/\/[^\s"/:@]{1,100}:[^\s"/]{1,200}@/;
/** A login with no scheme before it. It needs a host, which the selector `a:first-child@href` lacks. */
const BARE_LOGIN = /(?:^|["\s])(?!mailto:|contact:|email:)[\w.%+-]{1,100}:[^\s"/]{1,200}@[\w-]{1,100}[.:/]/i;
/** These names are never those of a search, so a value of any length or script counts. */
const TOKEN_IN_QUERY = /[?&][\w-]{0,100}(?:token|secret|passw(?:or)?d|api[_-]?key)=[^&#\s"]/i;
/** `"name": "value"` in a comment, and a header written as the one text `Name: value`. */
const NAMED_VALUE = /([\w-]{1,100})(?:"\s*:\s*"?|(?<=authorization|cookie|-key|-token): )([^"\n]*)/gi;
/** On RSSHub these open the instance, however much they look like a search. */
const RSSHUB_KEY = /[?&](?:key|code)=[^&\s"]/i;
/** Headers that were switched off: a whole object, or one line of it. */
const COMMENTED_HEADERS = /"headers"\s*:([^}]*)|("x-[\w-]+"\s*:.*)/gi;
const DOCUMENT = /\.(?:md|html?)(?:#[\w-]*)?[).,]*$/;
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
  const hasSign = [LOGIN, BARE_LOGIN, TOKEN_IN_QUERY].some((sign) => sign.test(text));
  return hasSign || [...inAddresses, ...named].some(couldBeCredential);
}

const isSecretHeader = (name: string, value: string): boolean =>
  !PLAIN_HEADER.test(canonicalKey(name)) && couldBeCredential(value);

/** `keys` lead from the top of the file to the value. */
function isCredential(keys: string[], value: string): boolean {
  const key = keys.at(-1) ?? '';
  const typed = withoutVariables(value);
  if (showsCredential(typed)) return true;
  if (keys[0] === 'notify' || keys[0] === 'deliver')
    return !PLAIN_TARGET_KEY.test(key) && typed === value && value.trim() !== '';
  if (keys[0] === 'embeddings' && key === 'key' && typed === value) return value.trim() !== '';
  if (keys.some((it) => /^headers?$/.test(it))) return isSecretHeader(key, typed);
  if (/^(?:route|instance|instance_urls)$/.test(key)) return RSSHUB_KEY.test(typed);
  return isSecretName(key) && couldBeCredential(typed);
}

/** A comment may be a target or a source that was switched off, which cannot be parsed to find out. */
function mayHideCredential(comment: string, isSettings: boolean): boolean {
  const typed = withoutVariables(comment);
  const hasAddress = comment
    .split(/[\s"]/)
    .some((word) => word.includes('://') && withoutVariables(word) === word && !DOCUMENT.test(word));
  const hasRsshubKey = /"(?:route|instance\w*)"/.test(typed) && RSSHUB_KEY.test(typed);
  return showsCredential(typed) || hasRsshubKey || (isSettings && hasAddress);
}

/** It reads all comments together, since headers may run over several lines. */
function lineWithCommentedHeader(commentsByLine: string[]): number | null {
  const typed = withoutVariables(commentsByLine.join('\n'));
  const found = [...typed.matchAll(COMMENTED_HEADERS)].find(([, object, line]) =>
    [...(object ?? line ?? '').matchAll(NAMED_VALUE)].some(([, name = '', value = '']) =>
      isSecretHeader(name, value),
    ),
  );
  return found ? typed.slice(0, found.index).split('\n').length : null;
}

/** A line of the file that has a credential, or `null`. It visits all that is typed, repeated keys too. */
export function lineWithCredential(text: string, isSettings: boolean): number | null {
  const lines: number[] = [];
  const commentsByLine: string[] = [];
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
        const comment = text.slice(offset + 2, offset + length);
        if (mayHideCredential(comment, isSettings)) lines.push(line + 1);
        commentsByLine[line] = (commentsByLine[line] ?? '') + comment.replaceAll('\n', ' ');
      },
    },
    { allowTrailingComma: true },
  );
  return lines[0] ?? lineWithCommentedHeader(commentsByLine);
}
