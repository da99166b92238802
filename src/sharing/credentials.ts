// What must not get into a database that every host, and its backups, can read.
import { isRecord } from '../util/typed.js';
import { isSecretName, secretsInUrl } from '../util/web/secrets.js';

const VARIABLE = /\$\{\w+\}/g;
const ADDRESS = /[a-z\d]{1,10}:\/\/[^\s"]+/gi;
const LOGIN = /(?:"|\/\/)[^\s"/:@]{1,100}:([^\s"/]{1,200})@/g;
/** `"name": "value"`, `"name": 123`, and a header written as the one text `"Name: value"`. */
const NAMED_VALUE = /"([\w-]{1,100})(?:"\s*:\s*"?|(?<=authorization|cookie|-key|-token): )([^"\n]*)/gi;
const ORDINARY_WORD = /^(?:bearer|basic|token|digest|false)$/i;

/** Whether more is left than a word or the names of cookies, once the variables are taken out. `?key=AI` is a search. */
function couldBeCredential(value: string): boolean {
  const pieces = value
    .replace(VARIABLE, ' ')
    .replace(/[\w-]{1,100}=(?=[^=\s]| )/g, ' ')
    .split(/[\s;,{}[\]]/);
  return pieces.some((piece) => /^[!-~]{5,}$/.test(piece) && !ORDINARY_WORD.test(piece));
}

const isTyped = (value: unknown): boolean => typeof value === 'string' && !value.includes('${');

/** The whole address of a target is a secret. */
const hasTypedTarget = (settings: unknown): boolean =>
  isRecord(settings) && [settings.notify].flat().some((target) => isRecord(target) && isTyped(target.url));

/** `parsed` is what `text` says. The text has the comments too, and the other has its escapes undone. */
export function hasCredential(text: string, parsed: unknown): boolean {
  const all = `${text}\n${JSON.stringify(parsed, null, 1)}`;
  const named = [...all.matchAll(NAMED_VALUE)]
    .filter(([, name = '']) => isSecretName(name))
    .map(([, , value = '']) => value);
  const inAddresses = (all.match(ADDRESS) ?? []).flatMap(secretsInUrl);
  const hasPassword = [...all.matchAll(LOGIN)].some(
    ([login, password]) => isTyped(password) && !login.startsWith('"mailto:'),
  );
  return hasTypedTarget(parsed) || hasPassword || [...named, ...inAddresses].some(couldBeCredential);
}
