import { mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fingerprint } from '../util/hashes.js';

/** What the database knows a data root by. A copy of the root is another host, and a new container on its volume is not. */
export function hostIdOf(root: string): string {
  const marker = join(root, '.skrya-host');
  mkdirSync(marker, { recursive: true });
  const { ino, birthtimeNs, mtimeNs } = statSync(marker, { bigint: true });
  return fingerprint(`${ino} ${birthtimeNs || mtimeNs}`);
}
