/** What the store remembers about a topic's exported files. */
export interface ExportState {
  topic_id: string;
  /** Exports are numbered, so that a slow one cannot replace a newer one's files. */
  started_export: number;
  published_export: number;
  /** Of the set of events in the newest archive. */
  archived_hash: string | null;
  /** Of the last latest-ingest.json that Skrya wrote and we took in, so that two processes do not both take it. */
  adopted_hash: string | null;
  /** Of the last latest-digest-events.json that was recorded as a digest. */
  recorded_hash: string | null;
  /** When the topic was found to have exports that the database knew nothing of. */
  lost_at: string | null;
  /** What each file was made from, and how it lay on the disk then. While both are the same, it is up to date. */
  health_inputs: string | null;
  ingest_inputs: string | null;
}

/** One of Skrya's archives that the store has taken in. */
export interface ImportedFile {
  topic_id: string;
  name: string;
  sha256: string;
  taken_at: string;
}
