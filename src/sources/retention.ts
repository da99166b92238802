import { keepingAtLeast, RETENTION_KEYS } from '../config/retention.js';
import type { Settings } from '../config/settings.js';
import type { Context } from '../context/context.js';

/** No topic has this name. */
const LOCK = { topic: '/retention' };

/**
 * The settings to delete by. A value that is written here counts, and the database remembers it. In place of a default
 * that would be shorter comes the value that was last applied, or that the other hosts have.
 */
export async function applyRetention(
  context: Context,
  { dryRun = false } = {},
): Promise<{ settings: Settings; warnings: string[] }> {
  const { settings: given, written } = context.configuration();
  const { stored, published } = await context.storage.read(async (tx) => ({
    stored: await tx.retention(),
    published: await context.sharing.publishedRetention(tx),
  }));
  const chosen = { ...keepingAtLeast(stored, published), ...written };
  const hasChanged = RETENTION_KEYS.some((key) => chosen[key] !== stored[key]);
  if (hasChanged && !dryRun)
    await context.storage.write(LOCK, (tx) => tx.saveRetention(chosen), { durable: true });

  const settings = keepingAtLeast(given, chosen);
  const warnings = RETENTION_KEYS.filter((key) => settings[key] !== given[key]).map(
    (key) =>
      `"${key}" is not set here, and its default of ${given[key]} would delete what ${settings[key]} has kept. So cleanup goes on by ${settings[key]} until you write a value in store.json.`,
  );
  return { settings, warnings };
}
