// Sorts what a page does not show as its text: what is never the article, and what a script may yet reveal.
import { selectOne } from 'css-select';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import type { PageElement, PageNode, PageTree } from './page-tree.js';

export interface HiddenBlock {
  element: PageElement;
  /** The length of its text, without links and without what is hidden inside it. */
  length: number;
  /** It takes up its room on the page, as a body that waits for a script does and a closed panel does not. */
  holdsPlace: boolean;
}

const NEVER_ARTICLE = new Set('script style template dialog footer button select'.split(' '));
const CONTAINERS = new Set(['div', 'section', 'aside', 'form']);
const OVERLAY_NAME = /cookie|consent|gdpr|modal|dialog(?!ue)/i;
/** A blog names a post's element after its tags, and those may be anything. */
const POST_NAME = /\b(?:article|post|entry|story|tag|category)/i;
const INVISIBLE = /(?:^|[;\s])visibility\s*:\s*hidden/i;
const UNDISPLAYED = /(?:^|[;\s])display\s*:\s*none/i;

function isOverlay({ attribs }: PageElement): boolean {
  const { role = '', 'aria-modal': modal } = attribs;
  return /dialog|tooltip|contentinfo/.test(role) || modal === 'true' || 'popover' in attribs;
}

/** Only a guess: a wrapper may be called "has-modal", and a `<nav>` that is left open takes in the article. */
function seemsAside(element: PageElement): boolean {
  if (element.name === 'nav') return true;
  const { id = '', class: classes = '' } = element.attribs;
  // A section's id is usually made from its heading.
  const names = element.name === 'section' ? classes : `${id} ${classes}`;
  if (!CONTAINERS.has(element.name) || !OVERLAY_NAME.test(names) || POST_NAME.test(names)) return false;
  return selectOne<PageNode, PageElement>('article, main, h1', element) === null;
}

function isHidden({ attribs }: PageElement): boolean {
  const { style = '' } = attribs;
  if (INVISIBLE.test(style) || UNDISPLAYED.test(style)) return true;
  return 'hidden' in attribs || attribs['aria-hidden'] === 'true';
}

function reveal({ attribs }: PageElement): void {
  delete attribs.style;
  delete attribs.hidden;
  delete attribs['aria-hidden'];
}

/** Takes out all that is not shown as text, and returns what could yet be the article, revealed, the longest first. */
export function takeOutHidden(tree: PageTree): HiddenBlock[] {
  const blocks: HiddenBlock[] = [];

  /** The length of the element's text, or null if the element is to go. */
  function pruned(element: PageElement): number | null {
    if (element.name === 'html' || element.name === 'body') reveal(element);
    else if (NEVER_ARTICLE.has(element.name) || isOverlay(element)) return null;
    const length = prune(element);
    if (!isHidden(element) && !seemsAside(element)) return element.name === 'a' ? 0 : length;
    blocks.push({ element, length, holdsPlace: INVISIBLE.test(element.attribs.style ?? '') });
    reveal(element);
    return null;
  }

  /** Returns the length of the text that is left. */
  function prune(parent: PageElement | PageTree): number {
    let total = 0;
    parent.children = parent.children.filter((child) => {
      if (adapter.isTextNode(child)) total += child.data.trim().length;
      if (!adapter.isElementNode(child)) return true;
      const length = pruned(child);
      total += length ?? 0;
      return length !== null;
    });
    return total;
  }

  prune(tree);
  return blocks.sort((a, b) => b.length - a.length);
}
