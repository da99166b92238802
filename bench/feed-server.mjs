// The benchmark's feeds, on loopback only. `startFeedServer` runs this file as a process of its own.
// Each feed has 30 items and about 40 KB. One in three is Atom, and one in five Chinese. Five share a host, up to
// 200 hosts, which takes the whole of 127.0.0.0/8, as on Linux. They honour ETag, Last-Modified and gzip.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { CHINESE, ENGLISH, seededRandom } from './prose.mjs';

const ITEMS = 30;
const NEW_PER_CHANGE = 3;
const publishedAt = (feed, item) => new Date(Date.UTC(2026, 0, 1, 4 * item, 0, feed));
const escaped = (html) => html.replace(/[&<>]/g, (char) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;' })[char]);

function article(feed, item) {
  const draw = seededRandom(feed * 100_003 + item);
  const { say, sentences } = feed % 5 === 0 ? CHINESE : ENGLISH;
  const link = `https://news-${feed}.example/posts/${item}`;
  const html = [
    `<p>${sentences(draw, 2)}<strong>${say(draw, 2)}</strong> &amp; ${sentences(draw, 1)}</p>`,
    `<p><img src="${link}/photo.jpg" alt="">${sentences(draw, 2 + (item % 3))}</p>`,
    `<p>${sentences(draw, 1)}<a href="${link}?from=feed&amp;p=${item}">${say(draw, 3)}</a>&#8230;</p>`,
  ].join('');
  const id = `tag:news-${feed}.example,2026:item-${item}`;
  return {
    title: say(draw, 7 + (item % 5)),
    link,
    id,
    html,
    date: publishedAt(feed, item),
    by: ENGLISH.say(draw, 2),
    tag: say(draw, 1),
  };
}

const rss = (feed, articles) => `<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel>
<title>News ${feed}</title><link>https://news-${feed}.example/</link><description>Feed ${feed}</description>
${articles
  .map(
    (it) => `<item>
<title>${it.title}</title>
<link>${it.link}</link>
<guid isPermaLink="false">${it.id}</guid>
<pubDate>${it.date.toUTCString()}</pubDate>
<dc:creator>${it.by}</dc:creator>
<category>${it.tag}</category>
<description><![CDATA[${it.html}]]></description>
</item>`,
  )
  .join('\n')}</channel></rss>`;

const atom = (feed, articles) => `<feed xmlns="http://www.w3.org/2005/Atom">
<title>News ${feed}</title><id>https://news-${feed}.example/</id><updated>${articles[0].date.toISOString()}</updated>
${articles
  .map(
    (it) => `<entry>
<title>${it.title}</title>
<link rel="alternate" href="${it.link}"/>
<id>${it.id}</id>
<updated>${it.date.toISOString()}</updated>
<author><name>${it.by}</name></author>
<category term="${it.tag}"/>
<summary type="html">${escaped(it.html)}</summary>
</entry>`,
  )
  .join('\n')}</feed>`;

function edition(feed, number, items) {
  const newest = number * NEW_PER_CHANGE + items;
  const articles = Array.from({ length: items }, (_, i) => article(feed, newest - i));
  const plain = Buffer.from(
    `<?xml version="1.0" encoding="UTF-8"?>\n${(feed % 3 === 0 ? atom : rss)(feed, articles)}`,
  );
  const headers = {
    etag: `"${feed}.${number}"`,
    'last-modified': articles[0].date.toUTCString(),
    'content-type': 'application/xml; charset=utf-8',
  };
  return { number, plain, gzip: gzipSync(plain), headers };
}

function respond({ plain, gzip, headers }, request, response) {
  const { 'if-none-match': tag, 'if-modified-since': since, 'accept-encoding': accepted = '' } = request.headers;
  if (tag ? tag === headers.etag : Date.parse(since) >= Date.parse(headers['last-modified']))
    return response.writeHead(304, headers).end();
  const [body, coding] = accepted.includes('gzip') ? [gzip, { 'content-encoding': 'gzip' }] : [plain, {}];
  response.writeHead(200, { ...headers, ...coding, 'content-length': body.length }).end(body);
}

async function serve({ feeds, latencyMs = 0, hung = 0, items = ITEMS }) {
  const editions = Array.from({ length: feeds }, (_, feed) => edition(feed, 0, items));
  const onRequest = (request, response) => {
    const feed = Number(request.url.slice(1));
    if (feed < hung) return;
    if (latencyMs > 0) setTimeout(respond, latencyMs, editions[feed], request, response);
    else respond(editions[feed], request, response);
  };
  const hosts = await Promise.all(
    Array.from({ length: Math.min(200, Math.ceil(feeds / 5)) }, async (_, i) => {
      const server = createServer({ keepAliveTimeout: 60_000 }, onRequest).listen(0, `127.0.1.${i + 1}`);
      await once(server, 'listening');
      return `127.0.1.${i + 1}:${server.address().port}`;
    }),
  );
  let turn = 0;
  process.on('message', (share) => {
    for (let left = Math.round(feeds * share); left > 0; left--) {
      const feed = (turn++ * 7919) % feeds;
      editions[feed] = edition(feed, editions[feed].number + 1, items);
    }
    process.send('changed');
  });
  process.on('disconnect', () => process.exit());
  const meanBytes = Math.round(editions.reduce((sum, { plain }) => sum + plain.length, 0) / feeds);
  process.send({ urls: editions.map((_, feed) => `http://${hosts[feed % hosts.length]}/${feed}`), meanBytes });
}

/** `change(share)` gives that share of the feeds three new items each. */
export async function startFeedServer(options) {
  const child = fork(fileURLToPath(import.meta.url), [JSON.stringify(options)]);
  const [ready] = await once(child, 'message');
  const change = (share) => child.send(share) && once(child, 'message');
  return { ...ready, change, stop: () => child.disconnect() };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await serve(JSON.parse(process.argv[2]));
