// What must not get into a database that every host, and its backups, can read.
import { namesSecret } from '../config/secret-variables.js';
import { isRecord } from '../util/typed.js';
import { isSecretName, secretsInUrl } from '../util/web/secrets.js';

const isTyped = (value: unknown): boolean =>
  typeof value === 'string' && value.trim() !== '' && !namesSecret(value);

function hasSecretKey(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(hasSecretKey);
  if (typeof value === 'string') return secretsInUrl(value).some(isTyped);
  return (
    isRecord(value) &&
    Object.entries(value).some(([key, inner]) => (isSecretName(key) && isTyped(inner)) || hasSecretKey(inner))
  );
}

/** The whole address of a target is a secret. */
const hasTypedTarget = (settings: unknown): boolean =>
  isRecord(settings) && [settings.notify].flat().some((target) => isRecord(target) && isTyped(target.url));

/** `parsed` is what `text` says. A comment may have an address in it too. */
export function hasCredential(name: string, text: string, parsed: unknown): boolean {
  if (name === 'store.json') return hasTypedTarget(parsed) || hasSecretKey(parsed);
  const addresses = text.match(/[a-z\d]{1,10}:\/\/[^\s"]+/gi) ?? [];
  return (
    addresses.some((address) => secretsInUrl(address).some(isTyped)) ||
    (name === 'sources.json' && hasSecretKey(parsed))
  );
}
