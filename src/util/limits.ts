import { SourceError } from './failure.js';

export const MIB = 1024 * 1024;
export const MAX_ENTRIES = 50_000;
export const MAX_DEPTH = 200;
/** XML elements or JSON values in one feed. Each costs memory however few bytes it takes. */
export const MAX_NODES = 1_500_000;
export const MAX_INGEST_BYTES = 64 * MIB;

export const overLimit = (limit: number, what: string): SourceError =>
  new SourceError('too_large', `Over the limit of ${limit.toLocaleString('en-US')} ${what}`);

export const overMaxBytes = (maxBytes: number): SourceError =>
  new SourceError('too_large', `Larger than the limit of ${maxBytes} bytes (max_bytes)`);
