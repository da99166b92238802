import { parse } from 'parse5';
import { adapter, type Htmlparser2TreeAdapterMap } from 'parse5-htmlparser2-tree-adapter';
import { MAX_DEPTH, overLimit } from '../../util/limits.js';

const MAX_ELEMENTS = 100_000;

export type PageTree = Htmlparser2TreeAdapterMap['document'];
export type PageElement = Htmlparser2TreeAdapterMap['element'];
export type PageNode = Htmlparser2TreeAdapterMap['node'];

/** The limits hold while it is built: time grows with the square of the nesting, here and in whatever reads the tree. */
export function parsePage(html: string): PageTree {
  let depth = 0;
  let elements = 0;
  const treeAdapter: typeof adapter = {
    ...adapter,
    createElement(...given) {
      if (++elements > MAX_ELEMENTS) throw overLimit(MAX_ELEMENTS, 'elements in a page');
      return adapter.createElement(...given);
    },
    onItemPush() {
      if (++depth > MAX_DEPTH) throw overLimit(MAX_DEPTH, 'levels of nesting');
    },
    onItemPop() {
      depth--;
    },
  };
  return parse(html, { treeAdapter, scriptingEnabled: false });
}
