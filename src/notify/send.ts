import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import * as z from 'zod';
import type { NotifyFormat, Target } from '../config/notify-targets.js';
import { readTargets, wantsTopic } from '../config/notify-targets.js';
import { isNamed } from '../config/source-schema.js';
import type { Topic } from '../config/topic.js';
import type { Context } from '../context/context.js';
import { retryAfterMs } from '../fetch/classify.js';
import type { PostResponse } from '../fetch/http.js';
import { selectTopics } from '../sources/sync.js';
import type { ConfigProblem } from '../util/errors.js';
import { StoreError } from '../util/errors.js';
import { errorLine, SourceError } from '../util/failure.js';
import { both } from '../util/language.js';
import { SECOND } from '../util/time.js';
import { redact, spellings } from '../util/web/secrets.js';
import type { Format } from './formats.js';
import { FORMATS } from './formats.js';
import type { ToldChange } from './message-text.js';
import { messageText } from './message-text.js';
import type { Refusal } from './retry.js';

export interface TargetAnswer {
  /** Its place in `notify`, from 1. */
  target: number;
  format: NotifyFormat;
  ok: boolean;
  /** The HTTP status and the start of the body, or why there was none. Nothing of the address is in it. */
  answer: string;
}

export interface NotifyTestResult {
  answers: TargetAnswer[];
  problems: ConfigProblem[];
}

export type Reply = Pick<TargetAnswer, 'ok' | 'answer'> & Refusal;

/**
 * A receiver that is cut off has often acted already, and then gets the message twice. Standard Webhooks advises
 * 15 to 30 s. A refresh waits for this at most, as all targets are tried at once.
 */
const TIMEOUT_MS = 20 * SECOND;

const answerSchema = z.record(z.string(), z.unknown());
/** Discord and Telegram say in the body how many seconds to wait. */
const waitSchema = z.union([
  z.object({ retry_after: z.number() }).transform((body) => body.retry_after),
  z.object({ parameters: z.object({ retry_after: z.number() }) }).transform((body) => body.parameters.retry_after),
]);

function bodyOf(text: string): Record<string, unknown> {
  try {
    return answerSchema.parse(JSON.parse(text));
  } catch {
    return {};
  }
}

function replyOf({ accepts }: Format, { status, retryAfter, text }: PostResponse, now: number): Reply {
  const body = bodyOf(text);
  return {
    ok: status >= 200 && status <= 299 && (accepts?.(body) ?? true),
    answer: `HTTP ${status} ${text}`,
    status,
    retryAfterMs: retryAfterMs(retryAfter, now) ?? (waitSchema.safeParse(body).data ?? 0) * SECOND,
  };
}

/** A server may echo any part of the address. */
function secretsOf({ url, secret }: NonNullable<Target['access']>): string[] {
  const { host, hostname, pathname, searchParams, password } = new URL(url);
  const parts = [host, hostname, password, secret ?? '', ...pathname.split('/'), ...searchParams.values()];
  return spellings(parts.filter((part) => part.length >= 6));
}

export async function send(
  context: Context,
  target: Target,
  id: string,
  changes: ToldChange[],
  signal: AbortSignal = context.stop.controller.signal,
): Promise<Reply> {
  const { format, access } = target;
  if (access === null) return { ok: false, answer: 'Its address or its secret is not set, or not valid' };
  const plain = changes.map(({ topic_id, source_id, name, from, to, error }) => ({
    topic_id,
    source_id,
    name,
    from,
    to,
    error,
  }));
  const url = new URL(access.url);
  const message = {
    id,
    text: messageText(changes, FORMATS[format].maxBytes),
    changes: plain,
    now: Math.floor(context.now()),
  };
  const { body, headers } = FORMATS[format].request(message, access, url);

  const http = await context.newHttpClient(signal);
  const masked = (answer: string): string => errorLine(redact(answer, secretsOf(access)));
  try {
    const response = await http.post(
      url,
      { ...headers, 'content-type': 'application/json; charset=utf-8' },
      JSON.stringify(body),
      TIMEOUT_MS,
    );
    const reply = replyOf(FORMATS[format], response, context.now());
    return { ...reply, answer: masked(reply.answer) };
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
    return { ok: false, answer: masked(error.message.replace(' (timeout_ms)', '')) };
  } finally {
    await http.close();
  }
}

/** Only a test reports these, since a topic may well be named before it is made. */
const unknownTopics = (target: Target, topics: Topic[], file: string): ConfigProblem[] =>
  (target.topics ?? [])
    .filter((reference) => !topics.some((topic) => isNamed(topic, reference)))
    .map((reference) => ({
      file,
      source: null,
      field: `notify #${target.number}: topics`,
      message: `there is no topic "${reference}"`,
    }));

export async function sendSample(context: Context): Promise<NotifyTestResult> {
  const file = join(context.root, 'store.json');
  const { settings, problems } = context.configuration();
  const { targets } = readTargets(settings.notify);
  if (settings.notify.length === 0)
    throw new StoreError('config', `There is nobody to notify. Add "notify" to ${file}.`);
  const topics = selectTopics(context);
  const sampleFor = (target: Target): ToldChange => {
    const {
      id = 'test',
      name = 'test',
      language = 'en',
    } = topics.find((topic) => wantsTopic(target, topic)) ?? {};
    const error = both('这是一条测试消息，没有源出现故障。', 'This is a test. No source is broken.')[language];
    return {
      topic_id: id,
      topic: name,
      source_id: 'test',
      name: 'notify test',
      from: 'ok',
      to: 'degraded',
      error,
      advice: null,
      language,
    };
  };
  const tryOut = async (target: Target): Promise<TargetAnswer> => {
    const { ok, answer } = await send(context, target, `msg_${randomUUID()}`, [sampleFor(target)]);
    return { target: target.number, format: target.format, ok, answer };
  };
  return {
    answers: await Promise.all(targets.map(tryOut)),
    problems: [...problems, ...targets.flatMap((target) => unknownTopics(target, topics, file))],
  };
}
