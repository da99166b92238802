// How events, digests and rules read on a terminal. Every function returns lines.

import type { AlsoIn, RankedEvent, RankResult } from '../digests/rank.js';
import type { AddRuleResult, RulesResult } from '../digests/rules/edit-rules.js';
import type { StoreEvent } from '../items/event.js';
import { printable } from '../util/text.js';
import type { Cell } from './terminal.js';
import { table } from './terminal.js';
import { indented, minute } from './views.js';

function eventLines(event: StoreEvent, lead: string, notes: (string | false)[] = []): string[] {
  const about = [event.source_name, minute(event.published_at), ...notes, event.notice]
    .filter(Boolean)
    .join(' · ');
  return [printable(`${lead} ${event.title}`), indented(about), ...(event.url ? [indented(event.url)] : [])];
}

export const eventsView = ({ events }: { events: StoreEvent[] }): string[] =>
  events.length > 0 ? events.flatMap((event) => eventLines(event, event.event_id)) : ['No events.'];

const times = (factor: number): string => `×${Number(factor.toPrecision(2))}`;

function whyInWords({ why, repeat, updated }: RankedEvent): (string | false)[] {
  const byDefault = [
    why.freshness === 1 ? 'new' : `older ${times(why.freshness)}`,
    why.outlets > 1 && `${why.outlets} outlets`,
    why.weight !== 1 && `weight ${times(why.weight)}`,
    why.rarity > 1 && 'rare source',
    why.diversity < 1 && `more of one source ${times(why.diversity)}`,
  ];
  return [
    ...(why.given === null ? byDefault : ['your score']),
    why.rules.length > 0 && `rule ${why.rules.join(', ')} ${times(why.boost)}`,
    repeat && (updated ? 'shown before, updated since' : 'shown before'),
  ];
}

const alsoInLines = (others: AlsoIn[]): string[] =>
  others.map(({ source_id, title, match }) => indented(`also in ${source_id} (${match}): ${title}`));

export function rankView({ events, muted, report }: RankResult): string[] {
  const lines = events.flatMap((event) => [
    ...eventLines(event, event.event_id, [
      `score ${event.score.toFixed(2)}: ${whyInWords(event).filter(Boolean).join(', ')}`,
    ]),
    ...alsoInLines(event.also_in),
  ]);
  return [
    ...(lines.length > 0 ? lines : ['No events.']),
    ...(muted > 0 ? ['', `Muted by your rules: ${muted}`] : []),
    '',
    report,
  ];
}

export const addedRuleView = ({ rule, dry_run, matches, titles }: AddRuleResult): string[] => [
  printable(`${dry_run ? 'Would add' : 'Added'} the rule ${rule.id}. It hits ${matches} of today's candidates.`),
  ...titles.map(indented),
];

export function rulesView({ rules }: RulesResult): string[] {
  const rows = rules.map((rule): Cell[] => {
    const limits = [
      rule.unless && `unless ${rule.unless}`,
      rule.in !== 'text' && `in ${rule.in}`,
      rule.sources && `from ${rule.sources.join(', ')}`,
      rule.until && `until ${rule.until}${rule.expired ? ' (expired)' : ''}`,
      rule.note,
    ];
    return [
      rule.id,
      rule.action === 'mute' ? 'mute' : `boost ×${rule.factor}`,
      [rule.match, ...limits].filter(Boolean).join(' · '),
    ];
  });
  return rows.length > 0 ? table([['RULE', 'ACTION', 'MATCH'], ...rows]) : ['No rules.'];
}
