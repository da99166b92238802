import { memoized } from '../../util/collections.js';
import { resolveUrl } from '../../util/web/links.js';
import { RAW } from './repair.js';

/** An element as rss-parser hands it over: its text alone, or its text, attributes and children. */
export type XmlNode = string | XmlElement;

export interface XmlElement {
  _?: string;
  $?: Record<string, string | undefined>;
  [child: `${typeof RAW}${string}`]: XmlNode[] | undefined;
}

/** Each key is made once: an entry is asked for forty names, and V8 looks up a freshly joined string far more slowly. */
const keyOf = memoized((name: string) => `${RAW}${name}` as const);

const NONE: XmlNode[] = [];

export const childrenOf = (node: XmlNode, name: string): XmlNode[] =>
  typeof node === 'string' ? NONE : (node[keyOf(name)] ?? NONE);
export const textOf = (node: XmlNode | undefined): string =>
  (typeof node === 'string' ? node : (node?._ ?? '')).trim();

export const attribute = (node: XmlNode, name: string): string =>
  typeof node === 'string' ? '' : (node.$?.[name]?.trim() ?? '');

export function firstOf<T>(
  node: XmlNode,
  names: string[],
  read: (child: XmlNode, name: string) => T | null,
): T | null {
  for (const name of names) {
    for (const child of childrenOf(node, name)) {
      const value = read(child, name);
      if (value) return value;
    }
  }
  return null;
}

export function baseOf(node: XmlNode, outer: string | undefined): string | undefined {
  const own = attribute(node, 'xml:base');
  return (own && resolveUrl(own, outer)) || outer;
}
