import type { ReadTx, WriteTx } from '../storage/storage.js';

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

export const REMOVED = 'removed';

/** How a data root's configuration reaches the other hosts of its database. */
export interface ConfigSharing {
  /** Whether the database has the topics' files. A topic then outlasts its folder, and other hosts may have a secret. */
  readonly keepsTopics: boolean;
  /** What the last `syncAll` found. */
  readonly warnings: readonly string[];
  syncAll(): Promise<void>;
  /** Whether the next sync would bring a folder for it. */
  hasTopic(tx: ReadTx, topicId: string): Promise<boolean>;
  /** `tx` has the topic's lock, here and in the next. */
  syncTopic(tx: WriteTx, topicId: string): Promise<void>;
  removeTopic(tx: WriteTx, topicId: string): Promise<void>;
}

const nothing = async (): Promise<void> => {};

export const NOT_SHARED: ConfigSharing = {
  keepsTopics: false,
  warnings: [],
  syncAll: nothing,
  hasTopic: async () => false,
  syncTopic: nothing,
  removeTopic: nothing,
};
