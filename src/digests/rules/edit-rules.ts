import { isDeepStrictEqual } from 'node:util';
import { freeId, slugOf } from '../../config/ids.js';
import type { ListEditor } from '../../config/list-editor.js';
import { editListFile, entryId } from '../../config/list-editor.js';
import type { Rule } from '../../config/rules-file.js';
import { hasSectionOnlyIfInclude, ONLY_INCLUDES, readRules } from '../../config/rules-file.js';
import { isNamed } from '../../config/source-schema.js';
import type { Topic } from '../../config/topic.js';
import type { Context } from '../../context/context.js';
import { editTopicFile, readTopic, unknownSource } from '../../sources/sync.js';
import type { ConfigProblem } from '../../util/errors.js';
import { StoreError } from '../../util/errors.js';
import { shorten } from '../../util/text.js';
import { gather } from '../gather.js';
import { isInForce } from './match-rules.js';

export interface AddRuleOptions extends Omit<Rule, 'id' | 'match' | 'in' | 'sources' | 'until'> {
  /** Made from the words by default. */
  id?: string;
  in?: Rule['in'];
  sources?: readonly string[];
  until?: string | Date;
  /** Say what it would hit, and write nothing. */
  dryRun?: boolean;
}

export interface AddRuleResult {
  topic_id: string;
  rule: Rule;
  dry_run: boolean;
  /** How many of today's stories it hits. */
  matches: number;
  /** The first few of those. */
  titles: string[];
  warnings: string[];
}

export interface RulesResult {
  topic_id: string;
  rules: (Rule & { expired: boolean })[];
  problems: ConfigProblem[];
}

export interface RemoveRuleResult {
  topic_id: string;
  removed: string;
}

const SAMPLE_TITLES = 5;

const editRules = <T>(context: Context, topic: Topic, edit: (editor: ListEditor) => T): Promise<T> =>
  editTopicFile(context, topic.id, () => editListFile(topic.paths.rules, 'rules', edit));

/** A headline of each story that the rule hits, among the current events and the last day's. Digests play no part. */
function storiesHitBy(context: Context, topic: Topic, rule: Rule): Promise<string[]> {
  return readTopic(context, topic, async (state, tx) => {
    const unknown = rule.sources?.find((reference) => !state.sources.some((source) => isNamed(source, reference)));
    if (unknown !== undefined) throw unknownSource(topic.id, unknown);
    // As a boost it leaves every story in.
    const brief = {
      digests: [],
      last: undefined,
      once: false,
      rules: [{ ...rule, action: 'boost' as const }],
      threads: [],
      period: null,
    };
    const { stories } = await gather(tx, state, brief, context.now());
    return stories.flatMap(({ members }) => members.find(({ item }) => item.rules.length > 0)?.item.title ?? []);
  });
}

/** `given` has the keys of an entry of rules.json, each of which has been checked by itself. */
export async function addRule(
  context: Context,
  topic: Topic,
  given: Omit<Rule, 'id' | 'in'> & Partial<Rule>,
  dryRun: boolean,
): Promise<AddRuleResult> {
  if ((given.action === 'boost') !== (given.factor !== undefined)) {
    throw new StoreError('invalid_input', 'factor: a boost needs one, and no other rule takes one.');
  }
  if (!hasSectionOnlyIfInclude(given)) throw new StoreError('invalid_input', `action: ${ONLY_INCLUDES}.`);
  const rule: Rule = { id: '', ...given, in: given.in ?? 'text' };
  const titles = await storiesHitBy(context, topic, rule);
  const name = (taken: (string | undefined)[]): string => {
    if (given.id === undefined) return freeId(slugOf(given.match) || 'rule', new Set(taken));
    if (!taken.includes(given.id)) return given.id;
    throw new StoreError(
      'conflict',
      `${topic.id} already has a rule "${given.id}". Remove it first, or give another id.`,
    );
  };
  const add = (editor: ListEditor): string => {
    const { id: _, ...keys } = given;
    // Adding a boost twice, as a retry does, must not square it.
    const twin = editor
      .entries()
      .find((entry) => isDeepStrictEqual(entry, JSON.parse(JSON.stringify({ id: entryId(entry), ...keys }))));
    if (twin && given.id === undefined) return entryId(twin) as string;
    const id = name(editor.entries().map(entryId));
    editor.add([{ id, ...keys }]);
    return id;
  };
  rule.id = dryRun ? name(readRules(topic, []).entries.map(({ id }) => id)) : await editRules(context, topic, add);
  const warnings = isInForce(rule, context.now()) ? [] : [`The rule does nothing: ${rule.until} is past.`];
  if (/\bor\b|[,，、|]/.test(rule.match))
    warnings.push('All the words of a rule must appear. For alternatives, write OR in capitals.');
  return {
    topic_id: topic.id,
    rule,
    dry_run: dryRun,
    matches: titles.length,
    titles: titles.slice(0, SAMPLE_TITLES),
    warnings,
  };
}

export function listRules(context: Context, topic: Topic): Promise<RulesResult> {
  return readTopic(context, topic, ({ sources }) => {
    const { entries, problems } = readRules(topic, sources);
    return {
      topic_id: topic.id,
      rules: entries.map((rule) => ({ ...rule, expired: !isInForce(rule, context.now()) })),
      problems,
    };
  });
}

export function removeRule(context: Context, topic: Topic, id: string): Promise<RemoveRuleResult> {
  return editRules(context, topic, (editor) => {
    if (!editor.entry(id))
      throw new StoreError(
        'not_found',
        `No rule "${shorten(id, 80)}" in ${topic.id}. "rule list" lists the rules.`,
      );
    editor.remove(id);
    return { topic_id: topic.id, removed: id };
  });
}
