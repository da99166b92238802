/** A file of a topic's folder or, with an empty `topic_id`, of the data root. */
export interface FileKey {
  topic_id: string;
  name: string;
}

export interface FileRevision extends FileKey {
  revision: number;
  /** `REMOVED` once its topic is removed. */
  hash: string;
  /** Those of the last revisions before it, with spaces between them. */
  earlier_hashes: string;
}

export interface FileState extends FileRevision {
  /** Of the revision that this host last published or took. */
  seen_hash: string | null;
}

/** The `topic_id` of store.json. No topic has it. */
export const ROOT = '';

export const REMOVED = 'removed';
