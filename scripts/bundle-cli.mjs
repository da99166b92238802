// Joins the compiled command into a few files in bin/. Loading zod and Drizzle as their hundreds of modules takes
// five times as long as Node takes to start, on every command. The library in dist/ is plain tsc output.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const INLINED = ['commander', 'drizzle-orm', 'get-east-asian-width', 'ipaddr.js', 'jsonc-parser', 'zod'];
const manifestOf = (folder) => JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));

rmSync('bin', { recursive: true, force: true });
await build({
  entryPoints: { 'skrya-store': 'dist/cli/main.js' },
  outdir: 'bin',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  external: Object.keys(manifestOf('.').dependencies).filter((name) => !INLINED.includes(name)),
  // The CommonJS packages among them call `require` for Node's own modules.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  logLevel: 'warning',
});

const notices = INLINED.map((name) => {
  const { version, license } = manifestOf(`node_modules/${name}`);
  const file = ['LICENSE', 'LICENSE.md', 'license'].map((it) => `node_modules/${name}/${it}`).find(existsSync);
  return `${name} ${version} (${license})\n\n${file ? readFileSync(file, 'utf8') : `https://spdx.org/licenses/${license}.html\n`}`;
});
writeFileSync(
  'bin/LICENSES.txt',
  `The files in this folder include code of these packages.\n\n${notices.join('\n\n')}`,
);
