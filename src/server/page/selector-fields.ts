// The part of a form that says how to read a site without a feed.
import { html } from 'hono/html';
import type { AddressOptions } from '../../subscriptions/addresses.js';
import { both } from '../../util/language.js';
import { fieldsOf, folded } from './controls.js';
import type { Html, Viewer } from './viewer.js';

const FIELD_LABELS = {
  title: both('标题', 'Headline'),
  url: both('链接', 'Link'),
  published_at: both('日期', 'Date'),
  description: both('摘要', 'Summary'),
};

/** Each label has the name by which a suggestion calls it. */
export function selectorFields(viewer: Viewer, path: string): Html {
  const { say, lang, press } = viewer;
  const field = fieldsOf(viewer, path);
  const fields = Object.entries(FIELD_LABELS).map(([name, label]) =>
    field(`field_${name}`, `${label[lang]} (${name})`, { optional: true }),
  );
  return folded(
    say('没有订阅源时：选择器', 'If it has no feed: selectors'),
    press?.form === path && press.notice?.tone === 'bad',
    html`${field('items', say('条目选择器 (items)', 'Item selector (items)'), { optional: true })}${fields}`,
  );
}

export function typedSelectors(typed: Partial<Record<string, string>>): Pick<AddressOptions, 'items' | 'fields'> {
  const fields = Object.keys(FIELD_LABELS).flatMap((name) => {
    const selector = typed[`field_${name}`];
    return selector ? [[name, selector] as const] : [];
  });
  return { items: typed.items, fields: fields.length > 0 ? Object.fromEntries(fields) : undefined };
}
