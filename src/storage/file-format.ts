/** "SKRY". It marks a SQLite file as ours. */
export const APPLICATION_ID = 0x534b5259;

/** Whether a file's first 100 bytes are the header of a finished backup: our file, and not in WAL mode. */
export const isBackupHeader = (header: Buffer): boolean =>
  header.length >= 100 && header.readInt32BE(68) === APPLICATION_ID && header[18] === 1;
