// How well `digest rank` finds stories in labelled headlines, and how long it takes on many candidates.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openStore } from '../dist/index.js';
import { startFeedServer } from './feed-server.mjs';
import { COMMAND, dataRoot, median, milliseconds, repeat, report, timed, timedRefresh } from './measure.mjs';
import { CHINESE, ENGLISH } from './prose.mjs';

const pairsIn = (sizes) => sizes.reduce((sum, size) => sum + (size * (size - 1)) / 2, 0);
const sizesOf = (labels) => [...new Set(labels)].map((label) => labels.filter((each) => each === label).length);

/** Each outlet becomes a source with a feed of its own. The link gives the row's number, and nothing else away. */
async function rankedStories(rows) {
  const outlets = [...new Set(rows.map(({ source }) => source))];
  const root = dataRoot({ bench: outlets.map((_, i) => `${i}.json`) });
  const items = rows.map((row, n) => ({
    id: String(n),
    url: `https://news.example/${n}`,
    title: row.title,
    summary: row.description,
    date_published: row.published_at,
  }));
  for (const [i, outlet] of outlets.entries()) {
    const feed = {
      version: 'https://jsonfeed.org/version/1.1',
      items: items.filter((_, n) => rows[n].source === outlet),
    };
    writeFileSync(join(root, 'topics/bench', `${i}.json`), JSON.stringify(feed));
  }
  await timedRefresh(root, { new: rows.length });
  const { stdout } = await timed(process.execPath, [
    COMMAND,
    'digest',
    'rank',
    'bench',
    '--limit',
    '100000',
    '--json',
    '--data-root',
    root,
  ]);
  return JSON.parse(stdout).events.map((event) =>
    [event, ...event.also_in].map(({ url }) => rows[url.split('/').pop()].story),
  );
}

/** STORY_SETS names a folder of JSON Lines files, with `story`, `source`, `title`, `published_at` and perhaps `description`. */
export async function storyQuality() {
  const folder = process.env.STORY_SETS;
  if (!folder || !existsSync(folder)) return console.log('Stories: left out, as STORY_SETS names no folder.');
  for (const name of readdirSync(folder).filter((it) => it.endsWith('.jsonl'))) {
    const rows = readFileSync(join(folder, name), 'utf8').trim().split('\n').map(JSON.parse);
    const stories = await rankedStories(rows);
    const right = pairsIn(stories.flatMap(sizesOf));
    const [merged, labelled] = [
      pairsIn(stories.map((story) => story.length)),
      pairsIn(sizesOf(rows.map(({ story }) => story))),
    ];
    report(`${name}, pairwise precision`, right / merged, null, `${right} of ${merged} merged pairs`);
    report(`${name}, pairwise recall`, right / labelled, null, `${right} of ${labelled} true pairs`);
  }
}

export async function filledRoot(feeds) {
  const server = await startFeedServer({ feeds });
  const root = dataRoot({ bench: server.urls });
  await timedRefresh(root, { new: feeds * 30 }).finally(server.stop);
  return root;
}

const manyRules = () =>
  [...Array(1000).keys()].map((n) => ({
    id: `rule-${n}`,
    match: `"${ENGLISH.words[300 + n]} ${ENGLISH.words[n % 50]}" OR ${CHINESE.words[2000 + n]}`,
    unless: ENGLISH.words[100 + n],
    ...(n % 10 === 0 ? { action: 'mute' } : { action: 'boost', factor: 1.1 }),
  }));

export async function ranking() {
  for (const [feeds, target] of [
    [67, 500],
    [1000, 5000],
  ]) {
    const root = await filledRoot(feeds);
    const store = await openStore({ dataRoot: root });
    const rank = () => milliseconds(() => store.digests.rank('bench'));
    const first = await rank();
    await store.digests.record(
      'bench',
      (await store.digests.rank('bench')).events.map(({ event_id }) => event_id),
    );
    const plain = median(await repeat(5, rank));
    report(`ranking ${feeds * 30} candidates, ms`, plain, target, `the first call took ${first.toFixed(0)} ms`);
    if (feeds < 1000) {
      writeFileSync(join(root, 'topics/bench/rules.json'), JSON.stringify({ rules: manyRules() }));
      report('1,000 rules on those add, ms', median(await repeat(5, rank)) - plain, 500);
    }
    await store.close();
  }
}
