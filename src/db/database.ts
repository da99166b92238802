import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { type BetterSQLite3Database, drizzle } from 'drizzle-orm/better-sqlite3';
import { codeOf, messageOf, StoreError } from '../domain/errors.js';
import { migrate } from './migrate.js';

/** A batch stops taking work after this long, so that it holds neither the event loop nor the lock for long. */
const BATCH_MS = 6;

const FIXES: [code: RegExp, fix: string][] = [
  [/^SQLITE_FULL/, 'Free some disk space and run the command again.'],
  [/^SQLITE_(?:READONLY|CANTOPEN|PERM)/, 'This user needs to write to the file and its folder.'],
  [/^SQLITE_NOTADB/, 'It is not a skrya-store database, or it is damaged. Move it away, or restore a backup.'],
  [/^SQLITE_CORRUPT/, 'Restore a backup, or move the damaged file away to start afresh.'],
  [/^SQLITE_IOERR/, 'Check the disk and its free space.'],
];

/** Wraps only what a user can fix. Anything else is our bug, and keeps its stack. */
export function explainSqliteError(error: unknown, path: string): unknown {
  const fix = FIXES.find(([code]) => code.test(codeOf(error)))?.[1];
  return fix
    ? new StoreError('storage', `Cannot use ${path}: ${messageOf(error)}. ${fix}`, { cause: error })
    : error;
}

/** SQLite's own busy timeout would block the event loop, so the waiting is done here. */
async function whenUnlocked<T>(path: string, patienceMs: number, work: () => T): Promise<T> {
  const giveUpAt = performance.now() + patienceMs;
  for (;;) {
    try {
      return work();
    } catch (error) {
      if (!/^SQLITE_(?:BUSY|PROTOCOL)/.test(codeOf(error))) throw explainSqliteError(error, path);
      if (performance.now() > giveUpAt) {
        throw new StoreError('busy', `${path} is locked by another process. Try again, or end that process.`, {
          cause: error,
        });
      }
      await sleep(1 + Math.random() * 15);
    }
  }
}

/** Something that queries can run on. Only the modules of this folder look inside. */
export class Connection {
  readonly orm: BetterSQLite3Database;

  constructor(readonly sqlite: Sqlite.Database) {
    this.orm = drizzle(sqlite);
  }

  close(): void {
    this.sqlite.close();
  }
}

interface QueuedWrite {
  /** Does the work, and returns the function that reports its result once that is committed. */
  run(): () => void;
  reject(error: unknown): void;
}

export class Database extends Connection {
  private readonly queue: QueuedWrite[] = [];
  private deferred: (() => void)[] = [];
  private readonly transaction = this.sqlite.transaction((work: () => unknown): unknown => {
    this.deferred = [];
    const result = work();
    for (const step of this.deferred.splice(0)) step();
    return result;
  });

  private constructor(
    sqlite: Sqlite.Database,
    private readonly patienceMs: number,
  ) {
    super(sqlite);
  }

  static open(path: string, patienceMs: number): Promise<Database> {
    return whenUnlocked(path, patienceMs, () => {
      const sqlite = new Sqlite(path, { timeout: 0 });
      try {
        migrate(sqlite);
        sqlite.pragma('synchronous = NORMAL');
        // A checkpoint blocks the event loop, for as long as these pages take to reach the disk.
        sqlite.pragma('wal_autocheckpoint = 500');
        sqlite.pragma(`journal_size_limit = ${16 * 1024 * 1024}`);
        return new Database(sqlite, patienceMs);
      } catch (error) {
        sqlite.close();
        throw error;
      }
    });
  }

  /** Runs `work` on one consistent view. It never waits for a writer. */
  read<T>(work: () => T): Promise<T> {
    return whenUnlocked(this.sqlite.name, this.patienceMs, () => this.transaction.deferred(work) as T);
  }

  /** Runs `work` in one transaction, with the write lock taken first: a read that upgrades later fails at once. */
  write<T>(work: () => T, patienceMs = this.patienceMs): Promise<T> {
    return whenUnlocked(this.sqlite.name, patienceMs, () => this.transaction.immediate(work) as T);
  }

  /** As `write`, and on the disk before it returns. For what cannot be fetched again after a power cut. */
  writeDurably<T>(work: () => T): Promise<T> {
    return whenUnlocked(this.sqlite.name, this.patienceMs, () => {
      this.sqlite.pragma('synchronous = FULL');
      try {
        return this.transaction.immediate(work) as T;
      } finally {
        this.sqlite.pragma('synchronous = NORMAL');
      }
    });
  }

  /** As `write`, sharing the transaction with other work that is waiting. A commit costs more than most work. */
  writeBatched<T>(work: () => T): Promise<T> {
    return new Promise((resolve, reject) => {
      const run = (): (() => void) => resolve.bind(null, work());
      if (this.queue.push({ run, reject }) === 1) setImmediate(() => this.drain());
    });
  }

  /** Runs `step` at the end of the current transaction. */
  beforeCommit(step: () => void): void {
    this.deferred.push(step);
  }

  /** A second, read-only connection that sees the database as it is now, for as long as it stays open. */
  snapshot(): Connection {
    const sqlite = new Sqlite(this.sqlite.name, { readonly: true });
    // It reads most pages once, so a large cache would only take memory.
    sqlite.exec('PRAGMA cache_size = -1000; BEGIN; SELECT 1 FROM sqlite_master LIMIT 1');
    return new Connection(sqlite);
  }

  /** Changes whenever this or any other process has written. */
  version(): string {
    return String(
      this.sqlite.prepare('SELECT data_version, total_changes() FROM pragma_data_version').raw().get(),
    );
  }

  private async drain(): Promise<void> {
    let reports: (() => void)[] = [];
    try {
      reports = await this.write(() => this.runQueued());
      this.queue.splice(0, reports.length);
    } catch (error) {
      for (const waiting of this.queue.splice(0)) waiting.reject(error);
    }
    // Two turns, because a new connection to the host's own server takes one to be accepted and one to be read.
    if (this.queue.length > 0) setImmediate(() => setImmediate(() => this.drain()));
    for (const report of reports) report();
  }

  private runQueued(): (() => void)[] {
    const stopAt = performance.now() + BATCH_MS;
    const reports: (() => void)[] = [];
    for (const waiting of this.queue) {
      reports.push(waiting.run());
      if (performance.now() > stopAt) break;
    }
    return reports;
  }
}
