import * as z from 'zod';
import type { ConfigProblem } from '../util/errors.js';
import { firstProblems } from '../util/errors.js';
import { fingerprint } from '../util/hashes.js';
import { canonical, listOf, oneOf, text } from '../util/typed.js';
import { isWebUrl } from '../util/web/links.js';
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
  /** Signs the message, in the formats `json`, `feishu` and `dingtalk`. */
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

function accessOf({ url, secret, chat_id }: z.output<typeof targetSchema>): Target['access'] {
  const secrets = new Secrets();
  const access = {
    url: secrets.expand('url', url, true),
    secret: secret && secrets.expand('secret', secret, false),
    chatId: chat_id && secrets.expand('chat_id', chat_id, false),
  };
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
