import type { Topic } from '../config/topic.js';
import type { Context } from '../context/context.js';
import { stampOfFile } from '../exchange/export-inputs.js';
import type { PlannedTask } from '../refresh/plan.js';
import { adapterWarnings, planTopic } from '../refresh/plan.js';
import { hostWarnings } from '../sharing/warnings.js';
import type { TopicState } from '../sources/sync.js';
import { forEachTopic, selectTopics, syncTopic } from '../sources/sync.js';
import { describeProblem } from '../util/errors.js';
import { letOthersRun } from '../util/event-loop.js';
import { callListener } from '../util/listeners.js';

const stampsOf = ({ paths }: Topic): string =>
  [paths.health, paths.latest, paths.rules, paths.threads, paths.skryaDigest].map(stampOfFile).join();

/** What every source is to do. It is worked out again only when the files or the database have changed. */
export class CurrentPlan {
  tasks: PlannedTask[] = [];
  private inputs: unknown[] = [];
  private warned = new Set<string>();

  constructor(
    private readonly context: Context,
    private readonly listeners: {
      onTopics(states: TopicState[]): Promise<void>;
      onWarning?: (message: string) => void;
    },
  ) {}

  /** Resolves to `false`, having done next to nothing, if nothing has changed and `always` is not set. */
  async update(always: boolean): Promise<boolean> {
    const { context } = this;
    const version = await context.storage.version();
    await context.sharing.syncAll();
    const configuration = JSON.stringify(context.configuration());
    const topics = selectTopics(context);
    const inputs = [configuration, version, ...topics, ...topics.map(stampsOf)];
    const isSame = inputs.length === this.inputs.length && inputs.every((input, i) => input === this.inputs[i]);
    if (isSame && !always) return false;

    await letOthersRun();
    const { done: states, problems } = await forEachTopic(context, topics, (topic) => syncTopic(context, topic));
    await letOthersRun();
    this.tasks = states.flatMap((state) => planTopic(context, state, false));
    this.inputs = inputs;
    await this.listeners.onTopics(states);
    this.warnOnce([
      ...problems.map(describeProblem),
      ...adapterWarnings(this.tasks),
      ...hostWarnings(context.sharing, topics),
    ]);
    return true;
  }

  private warnOnce(warnings: string[]): void {
    const current = new Set(warnings);
    for (const warning of current) if (!this.warned.has(warning)) callListener(this.listeners.onWarning, warning);
    this.warned = current;
  }
}
