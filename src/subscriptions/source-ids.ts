// Picks the ids of new sources. Items are stored by id, so one that a removed or pushed source has is not free.
import type { Context } from '../context/context.js';
import { readHash } from '../sources/reconcile.js';
import type { SourceState } from '../storage/rows/sources.js';
import { groupBy } from '../util/collections.js';
import { MASK, redactUrl } from '../util/web/secrets.js';
import { configOf } from './discover.js';
import { uniqueId } from './naming.js';

type NewEntry = Record<string, unknown> & { url: string; type: string };

export class SourceIds {
  private readonly taken: Set<string | undefined>;
  private readonly inUse: Set<string | undefined>;
  private readonly removedByUrl: Map<string | null, SourceState[]>;

  private constructor(
    private readonly context: Context,
    private readonly topicId: string,
    stored: SourceState[],
  ) {
    const isPushedTo = (state: SourceState): boolean => !state.declared && state.removed_at === null;
    this.taken = new Set(stored.map(({ id }) => id));
    this.inUse = new Set(stored.filter(isPushedTo).map(({ id }) => id));
    this.removedByUrl = groupBy(
      stored.filter((state) => state.removed_at !== null),
      (state) => state.url,
    );
  }

  static async of(context: Context, topicId: string): Promise<SourceIds> {
    return new SourceIds(context, topicId, await context.storage.read((tx) => tx.sourcesOf(topicId)));
  }

  /** Takes note of the ids in sources.json. */
  reserve(ids: (string | undefined)[]): void {
    for (const id of ids) {
      this.taken.add(id);
      this.inUse.add(id);
    }
  }

  isInUse(id: string): boolean {
    return this.inUse.has(id);
  }

  /** Whether a removed source had this id, and read something else. */
  wasAnother(id: string, entry: NewEntry): boolean {
    return this.taken.has(id) && !this.formerIds(entry).includes(id);
  }

  /** A source that is added again gets its id back, and so its items. */
  pick(entry: NewEntry): string {
    const id = this.formerIds(entry).find((it) => !this.inUse.has(it)) ?? uniqueId(entry.url, this.taken);
    this.inUse.add(id);
    return id;
  }

  private formerIds(entry: NewEntry): string[] {
    const shown = redactUrl(entry.url);
    const isSame = (state: SourceState): boolean => {
      const config = configOf(this.context, this.topicId, entry);
      // Two addresses that differ only in a secret are shown alike.
      if (shown.includes(MASK) && state.reach_hash !== config.reachHash) return false;
      return state.type === entry.type && (entry.type === 'rss' || state.read_hash === readHash(config));
    };
    return (this.removedByUrl.get(shown) ?? []).filter(isSame).map(({ id }) => id);
  }
}
