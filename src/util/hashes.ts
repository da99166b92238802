import { hash } from 'node:crypto';
import { normalize } from './text.js';

export const sha256 = (data: string | Uint8Array): string => hash('sha256', data, 'hex');

/** Short enough to store on every row; only ever compared for equality. */
export const fingerprint = (data: string | Uint8Array): string => sha256(data).slice(0, 16);

export const eventId = (sourceId: string, title: string, url: string): string =>
  sha256(`${sourceId}:${normalize(title)}:${url}`).slice(0, 12);

export const contentHash = (title: string, description: string): string =>
  sha256(`${normalize(title)}||${normalize(description)}`).slice(0, 16);
