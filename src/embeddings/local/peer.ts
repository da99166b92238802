import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join, resolve } from 'node:path';
import { packageFile } from '../../package.js';
import { ModelError } from '../model-error.js';

const PEER = '@huggingface/transformers';
/** Without the variable, the install also downloads libraries for a graphics card. */
const INSTALL = `ONNXRUNTIME_NODE_INSTALL=skip npm install ${PEER}`;

/** It must be installed where this package looks: in a checkout, in the program that depends on it, or globally. */
function howToInstall(): string {
  const own = resolve(packageFile(''));
  // In the package's own folder, npm installs nothing for an optional peer unless it is given another role.
  if (basename(dirname(own)) !== 'node_modules') return `Run "${INSTALL} --no-save --save-prod" in ${own}.`;
  const program = own.slice(0, own.indexOf('node_modules') - 1);
  return existsSync(join(program, 'package.json'))
    ? `Run "${INSTALL}" in ${program}.`
    : `Run "${INSTALL} --global".`;
}

/** The path of its main file. */
export function findPeer(): string {
  try {
    return createRequire(packageFile('package.json')).resolve(PEER);
  } catch {
    throw new ModelError(`${PEER} is not installed`, howToInstall());
  }
}
