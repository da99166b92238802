// What each service takes, and how it says that it did.
import { createHmac } from 'node:crypto';
import type { NotifyFormat, Target } from '../config/notify-targets.js';
import { WEBHOOK_KEY_PREFIX } from '../config/notify-targets.js';
import type { StatusChange } from '../context/options.js';
import { SECOND } from '../util/time.js';

export interface Message {
  /** The same on a retry of the same changes. */
  id: string;
  /** Cut to the format's size. */
  text: string;
  changes: StatusChange[];
  now: number;
}

type Access = NonNullable<Target['access']>;

export interface Format {
  /** How much text it takes, in UTF-8 bytes. A limit in characters is at least as many. */
  maxBytes: number;
  /** It may change `url`. */
  request(message: Message, access: Access, url: URL): { body: object; headers?: Record<string, string> };
  /** For a service that reports errors inside an HTTP 200. */
  accepts?(answer: Record<string, unknown>): boolean;
}

const hmac = (key: string | Buffer, text: string): string =>
  createHmac('sha256', key).update(text).digest('base64');
const secondsOf = (now: number): string => String(Math.floor(now / SECOND));

/** Standard Webhooks. A secret that does not start with `whsec_` is the key as it stands. */
export function webhookHeaders(
  id: string,
  timestamp: string,
  body: string,
  secret: string,
): Record<string, string> {
  const key = secret.startsWith(WEBHOOK_KEY_PREFIX)
    ? Buffer.from(secret.slice(WEBHOOK_KEY_PREFIX.length), 'base64')
    : secret;
  return {
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': `v1,${hmac(key, `${id}.${timestamp}.${body}`)}`,
  };
}

export const FORMATS: Record<NotifyFormat, Format> = {
  json: {
    maxBytes: Infinity,
    request: ({ id, changes, now }, { secret }) => ({
      body: { changes },
      headers: secret ? webhookHeaders(id, secondsOf(now), JSON.stringify({ changes }), secret) : {},
    }),
  },
  slack: {
    // Of 40,000, which leaves room for the escapes.
    maxBytes: 8000,
    request: ({ text }) => ({ body: { text: text.replaceAll('&', '&amp;').replaceAll('>', '&gt;') } }),
  },
  discord: {
    maxBytes: 2000,
    request({ text }, _, url) {
      url.searchParams.set('wait', 'true');
      return { body: { content: text, allowed_mentions: { parse: [] } } };
    },
  },
  telegram: {
    maxBytes: 4096,
    request({ text }, { chatId }, url) {
      url.pathname = url.pathname.replace(/(\/bot[^/]+)\/?$/, '$1/sendMessage');
      return { body: { chat_id: chatId, text } };
    },
    accepts: (answer) => answer.ok === true,
  },
  ntfy: {
    maxBytes: 4096,
    request({ text }, { secret }, url) {
      const [, root = '', topic = ''] = /^(.*\/)([^/]+)\/?$/.exec(url.pathname) ?? [];
      url.pathname = root;
      return {
        body: { topic, message: text },
        headers: secret ? { authorization: `Bearer ${secret}` } : undefined,
      };
    },
  },
  feishu: {
    // Its 20 KB are for the whole body, in which a quote takes two bytes.
    maxBytes: 9000,
    request({ text, now }, { secret }) {
      const signed = secret && { timestamp: secondsOf(now), sign: hmac(`${secondsOf(now)}\n${secret}`, '') };
      return { body: { ...(signed || {}), msg_type: 'text', content: { text } } };
    },
    accepts: (answer) => answer.code === 0,
  },
  dingtalk: {
    maxBytes: 9000,
    request({ text, now }, { secret }, url) {
      const signed = secret ? { timestamp: String(now), sign: hmac(secret, `${now}\n${secret}`) } : {};
      for (const [name, value] of Object.entries(signed)) url.searchParams.set(name, value);
      return { body: { msgtype: 'text', text: { content: text } } };
    },
    accepts: (answer) => answer.errcode === 0,
  },
  wecom: {
    maxBytes: 2048,
    request: ({ text }) => ({ body: { msgtype: 'text', text: { content: text } } }),
    accepts: (answer) => answer.errcode === 0,
  },
};
