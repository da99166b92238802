// A briefing as the messages of one format.
import type { DeliveryFormat } from '../config/deliveries.js';
import type { Block } from './blocks.js';
import { blocksOf } from './blocks.js';
import type { Briefing } from './briefing.js';
import type { Chat } from './chats.js';
import { CHATS } from './chats.js';
import { htmlOf, markdownOf, plainTextOf } from './documents.js';

export interface Part {
  body: object;
  /** How many of the briefing's blocks have gone out, once this part has. */
  blocksSent: number;
  /** How long to wait before it is sent. */
  pauseMs: number;
}

/** What a `json` message has besides the briefing. */
export interface PartsOptions {
  delivery_id: string;
  topic_id: string;
  digest_id: string | null;
  blocks_sent: number;
}

const WIDEST_COUNT = ' (999/999)';

/** For an entry that is too long for a message by itself: links may have thousands of characters. */
function smallerForms(block: Block): Block[] {
  const own = block.lines.filter(({ kind }) => kind !== 'related');
  const related = block.lines.filter(({ kind }) => kind === 'related').map((line) => ({ ...line, url: '' }));
  const unlinked = own.map((line) => ({ ...line, url: '' }));
  const forms = [[...own, ...related], own, [...unlinked, ...related], unlinked, unlinked.slice(0, 1)];
  return forms.map((lines) => ({ ...block, lines }));
}

/** As many blocks in each message as fit. */
function split(chat: Chat, heading: string, blocks: Block[]): Block[][] {
  const fits = (some: Block[]): boolean => chat.body(heading + WIDEST_COUNT, some) !== null;
  const groups: Block[][] = [];
  for (const whole of blocks) {
    const block = [whole, ...smallerForms(whole)].find((form) => fits([form])) as Block;
    const last = groups.at(-1);
    if (last && fits([...last, block])) last.push(block);
    else groups.push([block]);
  }
  return groups;
}

function chatParts(chat: Chat, heading: string, blocks: Block[], alreadySent: number): Part[] {
  const before = split(chat, heading, blocks.slice(0, alreadySent)).length;
  const groups = split(chat, heading, blocks.slice(alreadySent));
  const total = before + groups.length;
  let blocksSent = alreadySent;
  return groups.map((group, i) => {
    blocksSent += group.length;
    const numbered = total > 1 ? `${heading} (${before + i + 1}/${total})` : heading;
    const pauseMs = i > 0 && i % chat.pace.messages === 0 ? chat.pace.pauseMs : 0;
    return { body: chat.body(numbered, group) as object, blocksSent, pauseMs };
  });
}

/** The messages that have yet to arrive. Only chats split a briefing. */
export function partsOf(briefing: Briefing, format: DeliveryFormat, options: PartsOptions): Part[] {
  const { delivery_id, topic_id, digest_id, blocks_sent } = options;
  const blocks = blocksOf(briefing);
  const whole = (body: object): Part[] => [{ body, blocksSent: blocks.length, pauseMs: 0 }];
  if (format === 'atom') return [];
  if (format === 'json')
    return whole({ delivery_id, topic_id, digest_id, ...briefing, markdown: markdownOf(briefing) });
  if (format === 'email')
    return whole({ subject: briefing.heading, text: plainTextOf(briefing), html: htmlOf(briefing) });
  return chatParts(CHATS[format], briefing.heading, blocks, blocks_sent);
}
