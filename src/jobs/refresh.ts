import type { ConfigProblem } from '../domain/errors.js';
import type { Context } from './context.js';
import { exportEach } from './export.js';
import type { SourceResult } from './options.js';
import { adapterWarnings, planTopic } from './plan.js';
import { prune } from './prune.js';
import { skipped } from './results.js';
import { forEachTopic, readTopic, selectTopics, syncTopic, unknownSource } from './topic-state.js';

export interface RefreshOptions {
  /** All topics by default. */
  topics?: string[];
  /** Only the source with this id. */
  source?: string;
  /** Ignore the TTL and the wait after a failure, though not the pause or a Retry-After. */
  force?: boolean;
  /** Say what is due, and neither fetch nor write. */
  dryRun?: boolean;
  signal?: AbortSignal;
}

export interface RefreshResult {
  results: SourceResult[];
  /** Every attempt failed because of our own network. */
  offline: boolean;
  problems: ConfigProblem[];
  warnings: string[];
}

const MANY_SOURCES = 50;

export async function refresh(context: Context, options: RefreshOptions): Promise<RefreshResult> {
  const { source, force = false, dryRun = false, signal } = options;
  const { settings } = context.configuration();
  await context.topics.preload();
  const topics = selectTopics(context, options.topics);
  const { done: states, problems } = await forEachTopic(context, topics, (topic) =>
    dryRun ? readTopic(context, topic, (state) => state) : syncTopic(context, topic),
  );
  const tasks = states
    .flatMap((state) => planTopic(context, state, force))
    .filter(({ config, skip }) => (source === undefined ? skip !== 'disabled' : config.id === source));
  const mayBeUnreadable = problems.some((problem) => problem.source === source || problem.field === null);
  if (source !== undefined && tasks.length === 0 && !mayBeUnreadable) {
    throw unknownSource(options.topics?.join(', ') || 'any topic', source);
  }

  const due = dryRun ? [] : tasks.filter(({ skip }) => skip === null);
  // Of so many sources some will have changed. The parser's thread can load while the HTTP client does.
  if (due.length >= MANY_SOURCES) context.parser.warmUp();
  // The HTTP client is loaded only when something is due: it takes longer to load than an idle run takes.
  const fetched =
    due.length > 0 ? await (await import('./pass.js')).runPass(context, due, { settings, force, signal }) : null;
  const results = tasks.map(
    ({ state, skip }) => fetched?.get(state.source_id) ?? skipped(state, skip ?? 'dry_run'),
  );
  const warnings = adapterWarnings(tasks);
  if (topics.length === 0)
    warnings.push(`There are no topics in ${context.root}. "source add <topic> <url>" makes one.`);

  if (!dryRun) {
    // Also when nothing was due: that is what repairs the files after a crash.
    const touched = states.filter(
      ({ topic }) => source === undefined || topic.sources.some(({ id }) => id === source),
    );
    const exported = await exportEach(
      context,
      touched.map(({ topic }) => topic),
      settings.ingest_format,
    );
    warnings.push(...exported.flatMap((each) => each.warnings));
    await prune(context, { archives: false });
  }
  const attempts = results.filter(({ outcome }) => outcome !== 'skipped');
  return {
    results,
    offline: attempts.length > 0 && attempts.every(({ outcome }) => outcome === 'offline'),
    problems,
    warnings,
  };
}
