import * as z from 'zod';
import type { ConfigProblem } from '../util/errors.js';
import { firstProblems } from '../util/errors.js';
import { fingerprint } from '../util/hashes.js';
import { canonical, listOf, oneOf, text } from '../util/typed.js';
import { isWebUrl } from '../util/web/links.js';
import { isMaskedUrl } from './masks.js';
import { FieldError, Secrets } from './secret-variables.js';
import { isNamed } from './source-schema.js';

export const NOTIFY_FORMATS = [
  'json',
  'slack',
  'discord',
  'telegram',
  'ntfy',
  'feishu',
  'dingtalk',
  'wecom',
] as const;
export type NotifyFormat = (typeof NOTIFY_FORMATS)[number];

/** One entry of `notify` in store.json. */
export interface NotifyTarget {
  url: string;
  /** `json` by default. */
  format?: NotifyFormat;
  /** Signs the message, in the formats `json`, `feishu` and `dingtalk`. For `ntfy`, its access token. */
  secret?: string;
  /** For `telegram`. */
  chat_id?: string | number;
  /** Only these topics, by folder or name. */
  topics?: readonly string[];
}

export interface Target {
  /** From the entry as typed, so that every process agrees on it and it gives no secret away. */
  id: string;
  /** Its place in the list, from 1. Messages call it by that, as its address is a secret. */
  number: number;
  format: NotifyFormat;
  topics: string[] | undefined;
  /** With the variables expanded. `null` in a process that lacks one, which leaves the sending to another. */
  access: { url: string; secret: string | undefined; chatId: string | undefined } | null;
}

const targetSchema = z
  .object(
    {
      url: text,
      format: oneOf(NOTIFY_FORMATS).default('json'),
      secret: text.optional(),
      chat_id: text.optional(),
      topics: listOf(text).optional(),
    },
    'must be an object with a "url"',
  )
  .refine((it) => it.format !== 'telegram' || it.chat_id !== undefined, {
    path: ['chat_id'],
    error: 'is missing',
  });

/** In Standard Webhooks, what follows this is the key in base64. */
export const WEBHOOK_KEY_PREFIX = 'whsec_';
/** With or without padding, in either alphabet. `Buffer` would skip any other character, down to an empty key. */
const BASE64 = /^(?=.)(?:[\w+/-]{4})*(?:[\w+/-]{2,3}={0,2})?$/;

/** The keys that only some formats use. */
const USED_BY: Record<'secret' | 'chat_id', NotifyFormat[]> = {
  secret: ['json', 'ntfy', 'feishu', 'dingtalk'],
  chat_id: ['telegram'],
};

function checkedSecret(format: NotifyFormat, secret: string): string {
  const isKey = format === 'json' && secret.startsWith(WEBHOOK_KEY_PREFIX);
  if (isKey && !BASE64.test(secret.slice(WEBHOOK_KEY_PREFIX.length)))
    throw new FieldError('secret', `must have a key in base64 after "${WEBHOOK_KEY_PREFIX}"`);
  if (format !== 'ntfy') return secret;
  const token = secret.replace(/^Bearer +/i, '');
  if (!/^[!-~]+$/.test(token))
    throw new FieldError('secret', 'must be an access token, in ASCII and with no spaces');
  return token;
}

function accessOf({ url, format, secret, chat_id }: z.output<typeof targetSchema>): Target['access'] {
  const secrets = new Secrets();
  const access = {
    url: secrets.expand('url', url, true),
    secret: secret && checkedSecret(format, secrets.expand('secret', secret, false)),
    chatId: chat_id && secrets.expand('chat_id', chat_id, false),
  };
  if (isMaskedUrl(url)) throw new FieldError('url', 'has "***" in place of a secret. Give the real one');
  if (!isWebUrl(access.url)) throw new FieldError('url', 'must be a valid http:// or https:// address');
  return access;
}

export function readTargets(
  entries: readonly unknown[],
  file = '',
): { targets: Target[]; problems: ConfigProblem[] } {
  const targets: Target[] = [];
  const problems: ConfigProblem[] = [];
  for (const [i, raw] of entries.entries()) {
    const report = (field: string, message: string): void =>
      void problems.push({ file, source: null, field: `notify #${i + 1}${field && `: ${field}`}`, message });
    const { data: entry, error } = targetSchema.safeParse(canonical(raw));
    for (const issue of error?.issues ?? []) report(issue.path.join('.'), issue.message);
    if (!entry) continue;
    for (const key of Object.keys(canonical(raw) as object))
      if (!Object.hasOwn(targetSchema.shape, key)) report(key, 'is not a key of a target');
    const { url, format, chat_id, topics } = entry;
    for (const key of ['secret', 'chat_id'] as const)
      if (entry[key] && !USED_BY[key].includes(format)) report(key, `is not used by the format ${format}`);
    const target: Target = {
      id: fingerprint(JSON.stringify([url, format, chat_id, topics])),
      number: i + 1,
      format,
      topics,
      access: null,
    };
    targets.push(target);
    try {
      target.access = accessOf(entry);
    } catch (thrown) {
      if (!(thrown instanceof FieldError)) throw thrown;
      report(thrown.field, thrown.message);
    }
  }
  return { targets, problems: firstProblems(problems) };
}

export const wantsTopic = ({ topics = [] }: Target, topic: { id: string; name: string }): boolean =>
  topics.length === 0 || topics.some((reference) => isNamed(topic, reference));
