// What an entry says beside its text: who wrote it, what it is filed under, and what comes with it.

import { webLink } from '../../util/web/links.js';
import { toEnclosure } from '../entry.js';
import { decodeEntities } from '../html-text.js';
import type { RawEntry } from '../types.js';
import type { XmlNode } from './xml-node.js';
import { attribute, baseOf, childrenOf, textOf } from './xml-node.js';

const AUTHORS = ['dc:creator', 'author', 'itunes:author'];
const CATEGORIES = ['category', 'dc:subject'];
/** Some feeds put the number in `comments`, which is meant for an address. */
const COMMENT_COUNTS = ['slash:comments', 'thr:total', 'comments'];
export const DETAIL_ELEMENTS = [
  ...AUTHORS,
  ...CATEGORIES,
  ...COMMENT_COUNTS,
  'name',
  'media:thumbnail',
  'itunes:image',
];

/** Atom has a `name` inside. RSS has `address (Name)`, or just a name. */
function nameOf(author: XmlNode): string {
  const text = textOf(childrenOf(author, 'name')[0] ?? author);
  return decodeEntities(/^\S+@\S+ \((.+)\)$/.exec(text.slice(0, 500))?.[1] ?? text);
}

export function authorsOf(node: XmlNode): string[] {
  for (const name of AUTHORS) {
    const names = childrenOf(node, name).map(nameOf).filter(Boolean);
    if (names.length > 0) return names;
  }
  return [];
}

const categoryOf = (node: XmlNode): string =>
  decodeEntities(textOf(node) || attribute(node, 'label') || attribute(node, 'term'));

function commentCountOf(entry: XmlNode, replies: XmlNode[]): number | null {
  const count = [
    ...COMMENT_COUNTS.flatMap((name) => childrenOf(entry, name).map(textOf)),
    ...replies.map((link) => attribute(link, 'thr:count')),
  ].find((text) => /^\d{1,9}$/.test(text));
  return count === undefined ? null : Number(count);
}

export function detailsOf(
  entry: XmlNode,
  base: string | undefined,
): Required<
  Pick<RawEntry, 'authors' | 'categories' | 'enclosures' | 'comments_url' | 'comment_count' | 'image_url'>
> {
  const addressOf = (node: XmlNode): string =>
    webLink(attribute(node, 'url') || attribute(node, 'href') || textOf(node), baseOf(node, base));
  const linked = (rel: string): XmlNode[] =>
    childrenOf(entry, 'link').filter((link) => attribute(link, 'rel').toLowerCase() === rel);
  const holders = [entry, ...childrenOf(entry, 'media:group')];
  const media = holders.flatMap((holder) => childrenOf(holder, 'media:content'));
  const isPicture = (node: XmlNode): boolean =>
    /^(?:image|$)/.test(attribute(node, 'medium') || attribute(node, 'type'));

  const files = [
    ...childrenOf(entry, 'enclosure'),
    ...linked('enclosure'),
    ...media.filter((node) => !isPicture(node)),
  ];
  const comments = [
    ...childrenOf(entry, 'comments'),
    ...linked('replies').filter((link) => !attribute(link, 'type').includes('xml')),
  ];
  const thumbnails = [...holders, ...media].flatMap((holder) => childrenOf(holder, 'media:thumbnail'));
  const pictures = [...thumbnails, ...childrenOf(entry, 'itunes:image'), ...media.filter(isPicture)];
  return {
    authors: authorsOf(entry),
    categories: CATEGORIES.flatMap((name) => childrenOf(entry, name).map(categoryOf)),
    enclosures: files.map((node) =>
      toEnclosure(
        addressOf(node),
        attribute(node, 'type'),
        attribute(node, 'length') || attribute(node, 'filesize'),
      ),
    ),
    comment_count: commentCountOf(entry, linked('replies')),
    comments_url:
      comments
        .filter((node) => !/^\d+$/.test(textOf(node)))
        .map(addressOf)
        .find(Boolean) ?? '',
    image_url: pictures.map(addressOf).find(Boolean) ?? '',
  };
}
