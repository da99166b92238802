import type { Command } from 'commander';
import type { SourceEditResult } from '../subscriptions/edit.js';
import { firstLines, plural, printable } from '../util/text.js';
import { define, run } from './run.js';
import { historyView } from './views.js';

const edited =
  (verb: string) =>
  ({ topic_id, source_id, source }: SourceEditResult): string[] => [
    printable(`${verb} ${topic_id}/${source_id}${source?.url ? ` (${source.url})` : ''}.`),
  ];

const SIMPLE_EDITS = [
  ['enable', 'Enabled', 'fetch and export a source again'],
  ['disable', 'Disabled', 'stop fetching and exporting a source, and keep its data'],
  ['remove', 'Removed', 'take a source out of sources.json'],
  ['reset', 'Reset', 'set a source back to ok, and make it due now'],
] as const;

export function addSourceCommands(program: Command): void {
  const source = program.command('source').description('add, repair and inspect sources');

  define(
    source,
    'add <topic> <url>',
    'check a feed, or find it on a web page, and add it',
    'source add ai https://example.com/blog --id example',
  )
    .option('--id <id>', 'default: made from the address')
    .option('--name <name>', "default: the feed's title")
    .action((topic, url, options, command) =>
      run(command, (store) => store.sources.add(topic, url, options), edited('Added')),
    );

  define(
    source,
    'replace <topic> <id> <url>',
    'give a source a new address, and keep its items',
    'source replace ai example https://example.com/rss.xml',
  ).action((topic, id, url, _, command) =>
    run(command, (store) => store.sources.replace(topic, id, url), edited('Replaced')),
  );

  define(source, 'update <topic> <id>', 'rename a source, or weigh it', 'source update ai example --weight 2')
    .option('--name <name>', 'what digests call it')
    .option('--weight <number>', 'multiplies the score of its stories')
    .action((topic, id, options, command) =>
      run(command, (store) => store.sources.update(topic, id, options), edited('Updated')),
    );

  for (const [name, verb, description] of SIMPLE_EDITS) {
    define(source, `${name} <topic> <id>`, description, `source ${name} ai example`).action(
      (topic, id, _, command) => run(command, (store) => store.sources[name](topic, id), edited(verb)),
    );
  }

  define(
    source,
    'history <topic> <id>',
    'list the attempts, with diagnosis and advice',
    'source history ai example --limit 10',
  )
    .option('--limit <n>', 'default: all that are kept')
    .option('--lang <language>', "zh-CN or en, for the advice (default: the topic's)")
    .action((topic, id, options, command) =>
      run(command, (store) => store.sources.history(topic, id, options), historyView),
    );

  const topic = program.command('topic').description('remove a topic');

  define(topic, 'remove <topic>', 'remove its sources, and move its folder aside', 'topic remove ai').action(
    (name, _, command) =>
      run(
        command,
        (store) => store.removeTopic(name),
        ({ topic_id, moved_to }) => [
          printable(`Removed ${topic_id}.${moved_to ? ` Its folder is now ${moved_to}.` : ''}`),
        ],
      ),
  );

  const opml = program.command('opml').description('move feeds from and to a feed reader');

  define(
    opml,
    'import <topic> <file>',
    'add the feeds of an OPML file',
    'opml import ai subscriptions.opml',
  ).action((topic, file, _, command) =>
    run(
      command,
      (store) => store.opml.import(topic, file),
      ({ topic_id, added, skipped }) =>
        [
          ...firstLines(skipped.map(({ url, reason }) => `Skipped ${url}: it ${reason}.`)),
          `Added ${plural(added.length, 'source')} to ${topic_id}.`,
        ].map(printable),
    ),
  );

  define(opml, 'export <topic>', 'print the enabled feeds as OPML', 'opml export ai > ai.opml').action(
    (topic, _, command) =>
      run(
        command,
        (store) => store.opml.export(topic),
        (result) => [result.opml.trimEnd()],
      ),
  );
}
