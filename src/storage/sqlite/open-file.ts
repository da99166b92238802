import type { Stats } from 'node:fs';
import { statSync } from 'node:fs';
import { StoreError } from '../../util/errors.js';
import { findDamage } from './damage.js';

/** SQLite goes on writing to a file that has been deleted or replaced, and every such write is lost. This notices. */
export class OpenFile {
  private seen: Stats;
  private readonly log: number | undefined;
  private lost = false;

  constructor(
    private readonly path: string,
    private readonly onLost: () => void,
  ) {
    this.seen = statSync(path);
    this.log = this.currentLog();
  }

  get isLost(): boolean {
    if (this.lost) return true;
    const stats = statSync(this.path, { throwIfNoEntry: false });
    if (stats && this.isSame(stats) && (this.log === undefined || this.log === this.currentLog())) {
      this.seen = stats;
      return false;
    }
    this.lost = true;
    this.onLost();
    return true;
  }

  check(): void {
    if (!this.isLost) return;
    const fix = 'Stop every skrya-store process, put the right file there, and start again.';
    throw new StoreError('storage', `${this.path} was deleted or replaced while it was open. ${fix}`);
  }

  /** The newest writes are in the log alone, and it stays the same file while any connection is open. */
  private currentLog(): number | undefined {
    return statSync(`${this.path}-wal`, { throwIfNoEntry: false })?.ino;
  }

  private isSame(stats: Stats): boolean {
    if (stats.ino !== this.seen.ino || stats.dev !== this.seen.dev) return false;
    // Only VACUUM makes the file smaller and leaves it sound.
    return stats.size >= this.seen.size || (stats.size > 0 && findDamage(this.path).length === 0);
  }
}
