import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { SourceResult } from '../context/options.js';
import type { StatusResult } from '../health/status.js';
import { OUTCOMES, STATUSES } from '../sources/state.js';
import { groupBy } from '../util/collections.js';

export interface Metrics {
  contentType: string;
  count(result: SourceResult): void;
  /** The counters are this process's own. The gauges come from `status`, so they cover other processes too. */
  render(status: StatusResult, now: number): Promise<string>;
}

export function createMetrics(): Metrics {
  const registry = new Registry();
  const named = (name: string, help: string) => ({ name: `skrya_store_${name}`, help, registers: [registry] });
  const sources = new Gauge({
    ...named('sources', 'Enabled sources by status.'),
    labelNames: ['topic', 'status'],
  });
  const unhealthy = new Gauge({
    ...named('unhealthy_sources', 'Sources that are degraded, paused, offline or expired.'),
    labelNames: ['topic'],
  });
  const age = new Gauge({
    ...named('last_success_age_seconds', "Time since any of the topic's sources succeeded."),
    labelNames: ['topic'],
  });
  const problems = new Gauge(
    named('config_problems', 'Mistakes in the configuration. A topic that cannot be read has no other series.'),
  );
  const attempts = new Counter({
    ...named('attempts_total', 'Fetch attempts by outcome.'),
    labelNames: ['outcome'],
  });
  const buckets = [0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 20, 60];
  const duration = new Histogram({
    ...named('fetch_duration_seconds', 'Time to fetch and parse one source.'),
    buckets,
  });
  for (const outcome of OUTCOMES) if (outcome !== 'skipped') attempts.inc({ outcome }, 0);

  return {
    contentType: registry.contentType,
    count({ outcome, duration_ms }) {
      if (outcome === 'skipped') return;
      attempts.inc({ outcome });
      duration.observe(duration_ms / 1000);
    },
    render(result, now) {
      for (const gauge of [sources, unhealthy, age]) gauge.reset();
      problems.set(result.problems.length);
      for (const [topic, own] of groupBy(result.sources, ({ topic_id }) => topic_id)) {
        for (const status of STATUSES)
          sources.set({ topic, status }, own.filter((it) => it.status === status).length);
        unhealthy.set({ topic }, own.filter(({ healthy }) => !healthy).length);
        const latest = own
          .flatMap(({ last_success_at }) => last_success_at ?? [])
          .sort()
          .at(-1);
        if (latest) age.set({ topic }, Math.max(0, (now - Date.parse(latest)) / 1000));
      }
      return registry.metrics();
    },
  };
}
