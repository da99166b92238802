// An agent's day on the store. Usage: node agent.js <data root> <topic>
import { openStore, type RankedEvent } from 'skrya-store';

const [dataRoot, topic = 'ai'] = process.argv.slice(2);
const today = new Date().toISOString().slice(0, 10);

const line = (event: RankedEvent): string => `- ${event.title} (${event.source_name}) ${event.url}`;

const store = await openStore({
  dataRoot,
  onStatusChange: ({ name, from, to }) => console.error(`${name}: ${from} -> ${to}`),
});
try {
  await store.refresh({ topics: [topic] });

  // What the agent's own web search found is ranked with the feeds.
  const found = [{ title: 'A search result about agents', url: 'https://web.example/agents', source_name: 'Web' }];
  await store.ingest(topic, { data: { items: found } });

  // With the day as its id, a second run makes the same digest again and forgets no earlier one.
  const { events, report } = await store.digests.rank(topic, { id: today, repeats: 'skip', limit: 10 });
  console.log([`# ${today}`, ...events.map(line), '', report].join('\n'));

  // Only what was really delivered is recorded.
  const delivered = events.map((event) => event.event_id);
  await store.digests.record(topic, delivered, { id: today });
} finally {
  await store.close();
}
