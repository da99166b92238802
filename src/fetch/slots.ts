import pLimit, { type LimitFunction } from 'p-limit';

/** Limits the requests in flight, in all and for each host, across every pass of one store. */
export class Slots {
  private readonly all = pLimit(1);
  private readonly hosts = new Map<string, { limit: LimitFunction; users: number }>();

  /** The host's slot is taken first, so that a queue for one host holds none of the slots that others need. */
  async run<T>(
    host: string,
    settings: { concurrency: number; per_host: number },
    work: () => Promise<T>,
  ): Promise<T> {
    if (this.all.concurrency !== settings.concurrency) this.all.concurrency = settings.concurrency;
    const queue = this.hosts.get(host) ?? { limit: pLimit(settings.per_host), users: 0 };
    this.hosts.set(host, queue);
    queue.users++;
    try {
      return await queue.limit(() => this.all(work));
    } finally {
      if (--queue.users === 0) this.hosts.delete(host);
    }
  }
}
