// What a press has done, in words.

import type { SkipReason, SourceResult } from '../../context/options.js';
import type { SourceStatus } from '../../health/source-status.js';
import type { RefreshResult } from '../../refresh/refresh.js';
import type { StoreErrorCode } from '../../util/errors.js';
import { describeProblem, type StoreError } from '../../util/errors.js';
import type { Wording } from '../../util/language.js';
import { both } from '../../util/language.js';
import { relativeTime } from './controls.js';
import type { Notice } from './presses.js';
import { causeText, explanationOf, STANDING_WORDS } from './source-words.js';
import type { Viewer } from './viewer.js';

const ELSEWHERE = both(
  '它正在别处拉取，结果稍后显示在这里',
  'it is being fetched already, and the result will show here in a moment',
);
const ASKED_TO_WAIT = both('站点要求我们等待（Retry-After）', 'the site has asked us to wait (Retry-After)');
const NOT_DUE = both('还没到时间', 'it is not due');
const SKIP_REASONS: Record<SkipReason, Wording> = {
  paused: both('它因连续失败而暂停，按“重置”可立即重试', 'it is paused by its failures, and Reset tries it now'),
  leased: ELSEWHERE,
  lease_lost: ELSEWHERE,
  retry_after: ASKED_TO_WAIT,
  rate_limited: ASKED_TO_WAIT,
  changed: both('它的配置刚刚改变', 'its entry has just changed'),
  disabled: both('它已被手动关闭', 'it is disabled'),
  pushed: both('它的条目由智能体推送', 'its items are pushed by the agent'),
  no_adapter: both('没有适配器能拉取它的类型', 'no adapter here fetches its type'),
  not_due: NOT_DUE,
  backoff: NOT_DUE,
  dry_run: NOT_DUE,
};
const HAS_NEXT_TIME: (SkipReason | null)[] = ['paused', 'retry_after', 'rate_limited'];

/** The library's messages are English. */
export const CHINESE_ERRORS: Record<StoreErrorCode, string> = {
  invalid_input: '输入有误。',
  not_found: '找不到。',
  conflict: '它已经存在。',
  config: '配置有误，请修改下面提到的文件。',
  too_large: '内容过大。',
  bad_source: '该地址上没有可用的订阅源。',
  embedding: '无法使用向量模型。',
  storage: '无法读写数据。',
  busy: '服务正忙，请稍后再试。',
  aborted: '操作已中止。',
};

export const good = (...lines: string[]): Notice => ({ tone: 'good', lines });

export const howToAllow = (text: string, { say }: Viewer): string[] =>
  text.includes('allowed_networks')
    ? [
        say(
          '从页面添加的地址必须是公网地址。如需允许内网地址，请在数据目录的 store.json 中列出它，例如 {"allowed_networks": ["192.168.1.0/24"]}。',
          'An address given here must be public. To allow another, list it in store.json in the data root, such as {"allowed_networks": ["192.168.1.0/24"]}.',
        ),
      ]
    : [];

export function failureNotice(error: StoreError, viewer: Viewer): Notice {
  const lead = viewer.lang === 'en' ? [] : [CHINESE_ERRORS[error.code]];
  return { tone: 'bad', lines: [...lead, error.message, ...howToAllow(error.message, viewer)] };
}

export function standingNotice(lead: string, source: SourceStatus, viewer: Viewer): Notice {
  const { name, standing, last_error: error, item_count: items } = source;
  const cause = error && causeText(source.last_error_kind, error, viewer);
  const detail =
    [cause, explanationOf(source, viewer)].filter(Boolean).join(' · ') ||
    viewer.say(`${items} 个条目`, `items: ${items}`);
  return {
    tone: standing === 'ok' ? 'good' : 'warning',
    lines: [lead, `${name}: ${STANDING_WORDS[standing][viewer.lang]} · ${detail}`],
  };
}

export function resultNotice(name: string, result: SourceResult, viewer: Viewer): Notice {
  const { say, lang } = viewer;
  const { reason, error, next_fetch_at: next } = result;
  const time = next && relativeTime(next, { lang, now: Date.now() });
  const again =
    time && (error || HAS_NEXT_TIME.includes(reason))
      ? [say(`下次尝试：${time}。`, `It will be tried again ${time}`)]
      : [];
  if (reason) {
    const why = SKIP_REASONS[reason][lang];
    return {
      tone: 'warning',
      lines: [say(`没有拉取 ${name}：${why}。`, `${name} was not fetched: ${why}.`), ...again],
    };
  }
  if (error) {
    const cause = causeText(result.error_kind, error, viewer);
    return { tone: 'warning', lines: [say(`${name} 拉取失败：${cause}`, `${name} failed: ${cause}`), ...again] };
  }
  return good(
    say(
      `已拉取 ${name}：新增 ${result.new}，更新 ${result.updated}。`,
      `${name} was fetched: ${result.new} new, ${result.updated} updated.`,
    ),
  );
}

export function passNotice({ results, problems }: RefreshResult, { say }: Viewer): Notice {
  const failed = results.filter(({ error }) => error !== null).length;
  const skipped = results.filter(({ reason }) => reason !== null).length;
  const fetched = results.length - failed - skipped;
  const added = results.reduce((sum, result) => sum + result.new, 0);
  const counts = say(
    `刷新完成：${fetched} 个成功，${failed} 个失败，${skipped} 个跳过；新增 ${added} 条。`,
    `Refreshed: ${fetched} fetched, ${failed} failed, ${skipped} skipped. New items: ${added}.`,
  );
  return {
    tone: failed + problems.length > 0 ? 'warning' : 'good',
    lines: [counts, ...problems.slice(0, 3).map(describeProblem)],
  };
}
