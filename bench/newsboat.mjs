import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { newFolder, timed } from './measure.mjs';

export const hasNewsboat = spawnSync('newsboat', ['--version']).status === 0;

/** newsboat with an empty cache, at its best settings. */
export function newsboat(urls) {
  const home = newFolder();
  const [list, config, cache] = ['urls', 'config', 'cache.db'].map((name) => join(home, name));
  writeFileSync(list, urls.join('\n'));
  writeFileSync(config, 'reload-threads 200\n');
  const reload = () => timed('newsboat', ['-u', list, '-C', config, '-c', cache, '-x', 'reload'], { HOME: home });
  const query = (sql) => {
    const db = new Sqlite(cache);
    const statement = db.prepare(sql);
    const result = statement.reader ? statement.pluck().get() : statement.run();
    db.close();
    return result;
  };
  return {
    /** Fails unless the cache then holds `items`. */
    async reload(items) {
      const { seconds } = await reload();
      const stored = query('SELECT count(*) FROM rss_item');
      if (stored !== items) throw new Error(`newsboat has ${stored} items, not ${items}`);
      return { seconds };
    },
    /** It is at its fastest only after a second reload and ANALYZE. */
    async settle() {
      await reload();
      query('ANALYZE');
    },
  };
}
