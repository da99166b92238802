// `npm start`: runs the real command on a temporary copy of the example data root.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const root = mkdtempSync(join(tmpdir(), 'skrya-example-'));
cpSync(here('data-root'), root, { recursive: true });

// The example feeds were written on this morning. Their dates move forward, so that they are today's news.
const WRITTEN_AT = Date.parse('2026-05-17T09:00:00Z');
const DATE = /(?<=<pubDate>|<updated>|"date_published": ")[^<"]+/g;
const feeds = join(root, 'topics/ai/feeds');
for (const name of readdirSync(feeds)) {
  const moved = (date) => new Date(Date.parse(date) - WRITTEN_AT + Date.now()).toISOString();
  writeFileSync(join(feeds, name), readFileSync(join(feeds, name), 'utf8').replace(DATE, moved));
}

const run = (args, stdio) =>
  execFileSync(process.execPath, [here('../bin/skrya-store.cjs'), ...args, '--data-root', root], { stdio });

function show(...args) {
  console.log(`\n$ skrya-store ${args.map((word) => (word.includes(' ') ? `"${word}"` : word)).join(' ')}`);
  run(args, 'inherit');
}

show('refresh');
console.log('\nTwo more refreshes, with --force, bring the broken sources to three failures in a row.');
run(['refresh', '--force'], 'ignore');
run(['refresh', '--force'], 'ignore');
show('status');
console.log('\nThe reader says what they want, once.');
show('rule', 'add', 'ai', 'bitcoin OR 比特币', '--mute', '--id', 'no-crypto');
show('rule', 'add', 'ai', '芯片', '--boost', '1.5', '--id', 'chips');
show('digest', 'rank', 'ai');
console.log('\nOnce the best three are delivered, they do not come back.');
const { events } = JSON.parse(run(['digest', 'rank', 'ai', '--limit', '3', '--json'], 'pipe'));
show('digest', 'record', 'ai', ...events.map(({ event_id }) => event_id));
show('digest', 'rank', 'ai', '--repeats', 'skip');
show('report', 'ai', '--lang', 'zh-CN');
show('export');
console.log(
  `\nThe database is ${join(root, 'store.sqlite')}. To go on:\n  node bin/skrya-store.cjs --data-root ${root} serve`,
);
