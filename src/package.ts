import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** A file that ships with the package. This module sits one folder deep in src/ and dist/ alike. */
export const packageFile = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

export const PRODUCT = 'skrya-store';
export const VERSION: string = JSON.parse(readFileSync(packageFile('package.json'), 'utf8')).version;
