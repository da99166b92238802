// Every name here is a promise to users. Other shapes are reachable through `Store`, as in
// `Awaited<ReturnType<Store['refresh']>>`.
// Loading undici blocks for over 100 ms. A host program would rather pay that at start-up than in its first refresh.
import './jobs/pass.js';

export type { Store } from './api.js';
export { fetchLog, latestItem, source, sourceHealth, sourceItem } from './db/schema.js';
export { type ConfigProblem, StoreError, type StoreErrorCode } from './domain/errors.js';
export type { Event as StoreEvent } from './domain/event.js';
export type { Settings } from './domain/settings.js';
export type { SourceStatus } from './domain/source-status.js';
export type { RankedEvent } from './jobs/digests.js';
export type { Adapter, AdapterItem, Progress, SourceResult, StatusChange, StoreOptions } from './jobs/options.js';
export type { Scheduler } from './jobs/scheduler.js';
export { ingestSchema } from './skrya/ingest-file.js';
export { settingsSchema } from './skrya/settings-file.js';
export { sourceSchema } from './skrya/source-schema.js';
export { openStore } from './store.js';
