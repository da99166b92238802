import type { ReadTx } from '../storage/storage.js';
import { chunks } from '../util/collections.js';
import { REFERENCES } from './references.js';

/** Each is scaled so that its largest magnitude is 127, so they differ in norm. All have one length. */
export interface Vectors {
  /** By an item's `content_hash`. */
  byHash: Map<string, Int8Array>;
  references: { text: string; vector: Int8Array }[];
}

export const VECTORS_AT_ONCE = 2000;

export const signedBytes = (bytes: Buffer): Int8Array =>
  new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length);

/** What is stored for these texts. It never calls the model. */
export async function loadVectors(tx: ReadTx, model: string, hashes: Iterable<string>): Promise<Vectors> {
  const state = await tx.modelState(model);
  const byHash = new Map<string, Int8Array>();
  if (!state) return { byHash, references: [] };
  for (const some of chunks([...new Set(hashes)], VECTORS_AT_ONCE))
    for (const { text_hash, vector } of await tx.vectors(state, some)) byHash.set(text_hash, signedBytes(vector));

  const stored = new Map((await tx.vectors(state, [...REFERENCES.keys()])).map((it) => [it.text_hash, it.vector]));
  const references = [...REFERENCES].flatMap(([hash, text]) => {
    const vector = stored.get(hash);
    return vector ? { text, vector: signedBytes(vector) } : [];
  });
  return { byHash, references };
}
