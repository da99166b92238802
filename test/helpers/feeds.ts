const tag = (name, value) =>
  value === undefined
    ? ''
    : `<${name}>${String(value).replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</${name}>`;

export const rssItem = ({ title, link, guid, date, text }) =>
  `<item>${tag('title', title)}${tag('link', link)}${tag('guid', guid)}${tag('pubDate', typeof date === 'number' ? new Date(date).toUTCString() : date)}${tag('description', text)}</item>`;

/** `items` are objects for `rssItem`, or raw XML. */
export const rss = (items, header = '') =>
  `<?xml version="1.0"?>\n<rss version="2.0"><channel><title>Test feed</title>${header}${items.map((item) => (typeof item === 'string' ? item : rssItem(item))).join('\n')}</channel></rss>`;

export const atom = (entries, attributes = '') =>
  `<feed xmlns="http://www.w3.org/2005/Atom" ${attributes}><title>Test feed</title>${entries}</feed>`;

export const story = (name, more = {}) => ({
  title: `The story of ${name} in full`,
  link: `https://news.example/${name}`,
  guid: `id-${name}`,
  text: `All about ${name}.`,
  ...more,
});

/** A feed of the named stories. */
export const feedOf = (...names) => rss(names.map((name) => story(name)));
