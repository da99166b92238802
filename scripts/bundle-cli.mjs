// Joins the compiled command into one file. Loading zod and Drizzle as their hundreds of modules takes ten times as
// long as Node takes to start. The library in dist/ is plain tsc output.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const INLINED = [
  '@exodus/bytes',
  'commander',
  'drizzle-orm',
  'encoding-sniffer',
  'get-east-asian-width',
  'ipaddr.js',
  'jsonc-parser',
  'p-limit',
  'yocto-queue',
  'zod',
];
const manifestOf = (folder) => JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
const { dependencies } = manifestOf('.');

await build({
  entryPoints: ['dist/cli/main.js'],
  outfile: 'dist/cli.cjs',
  bundle: true,
  // In CommonJS, what a command does not use is never loaded, and Node's ES module loader never starts.
  format: 'cjs',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  supported: { 'dynamic-import': false },
  minify: true,
  lineLimit: 200,
  external: [...Object.keys(dependencies).filter((name) => !INLINED.includes(name)), 'encoding-sniffer'],
  // Only its small sniffer is inlined, not its decoding tables.
  alias: {
    'encoding-sniffer/sniffer': fileURLToPath(import.meta.resolve('encoding-sniffer/sniffer')),
    '@exodus/bytes/encoding.js': '@exodus/bytes/encoding-lite.js',
  },
  define: { 'import.meta.url': 'bundleUrl' },
  banner: { js: "'use strict'; const bundleUrl = require('node:url').pathToFileURL(__filename);" },
  logLevel: 'warning',
});

const notices = INLINED.map((name) => {
  const { version, license } = manifestOf(`node_modules/${name}`);
  const file = ['LICENSE', 'LICENSE.md', 'license'].map((it) => `node_modules/${name}/${it}`).find(existsSync);
  return `${name} ${version} (${license})\n\n${file ? readFileSync(file, 'utf8') : `https://spdx.org/licenses/${license}.html\n`}`;
});
writeFileSync('dist/cli.LICENSES.txt', `cli.cjs includes code of these packages.\n\n${notices.join('\n\n')}`);
