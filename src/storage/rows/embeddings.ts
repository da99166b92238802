/** Vectors can be compared only if both of these agree. */
export interface VectorSpace {
  model: string;
  /** 0 while there is no vector. */
  dimensions: number;
}

export interface EmbeddingKey {
  model: string;
  /** An item's `content_hash`. */
  text_hash: string;
}

export interface Embedding extends EmbeddingKey, VectorSpace {
  /** How many runs the model has refused the text in. */
  refusals: number;
  /** A signed byte for each dimension, or `null` for a refused text. */
  vector: Buffer | null;
}

/** `dimensions` is the length of the model's latest answer. */
export interface ModelState extends VectorSpace {
  /** Only grows, so it tells whether a ranking could have changed. */
  vectors_made: number;
  last_success_at: string | null;
  /** `null` again once a run ends well. */
  last_error: string | null;
  last_error_at: string | null;
}

/** A text that has no vector, and one of the items that carry it. */
export interface UnembeddedText {
  text_hash: string;
  change_seq: number;
  refusals: number;
}
