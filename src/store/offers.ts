import type { Offer } from './operation.js';
import { operations as digests } from './operations/digests.js';
import { operations as exchange } from './operations/exchange.js';
import { operations as health } from './operations/health.js';
import { operations as items } from './operations/items.js';
import { operations as rules } from './operations/rules.js';
import { operations as sources } from './operations/sources.js';
import { operations as threads } from './operations/threads.js';

/** What the HTTP and MCP servers make routes and tools from. */
export const OFFERS: Offer[] = [health, exchange, items, digests, rules, threads, sources]
  .flatMap((operations) => Object.values(operations))
  .filter((declared) => typeof declared === 'object');
