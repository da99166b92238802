import { isChinese } from '../digests/stories/words.js';
import { cut, normalize, printable } from '../util/text.js';

/** In characters. Chinese says as much in half as many. */
const LONGEST = 200;
const CUT_OFF = / ?\[?(?:\.{3,}|…+)\]?$/;
const sentencesOf = new Intl.Segmenter(undefined, { granularity: 'sentence' });

/** At a space, where there is one near the end. */
const cutShort = (text: string, length: number): string =>
  `${cut(text, length)
    .replace(/ \S{0,20}$/, '')
    .replace(/[\p{P}\s]+$/u, '')}…`;

/** The start of a description, in whole sentences if that can be done. `''` if it adds nothing to the headline. */
export function summaryOf(title: string, description: string): string {
  const text = printable(cut(description, 4 * LONGEST));
  const longest = isChinese(text) ? LONGEST / 2 : LONGEST;
  let summary = '';
  for (const { segment } of sentencesOf.segment(text)) {
    // What aggregators put here is addresses and counts.
    if (segment.includes('://')) break;
    if (summary.length + segment.trimEnd().length > longest) {
      // So short a start is a dateline or an abbreviation.
      if (summary.length < longest / 4) summary = cutShort(summary + segment, longest);
      break;
    }
    summary += segment;
  }
  // The feed's own cut may have left a few words.
  const isStub = CUT_OFF.test(summary) && summary.length < longest / 2;
  const besidesTitle = normalize(summary).replace(normalize(title), '');
  const isEcho = normalize(title).includes(normalize(summary).replace(/[.…。]+$/, ''));
  return isStub || isEcho || besidesTitle.length < longest / 8 ? '' : summary.trim().replace(CUT_OFF, '…');
}
