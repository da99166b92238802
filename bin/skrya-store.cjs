#!/usr/bin/env node
// Runs the bundled command from the bytecode that the build saved, which Node 20 cannot do by itself.
// Another version of Node turns that bytecode down and compiles the source, which is slower and no less right.
const { existsSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

const [filename, cache] = ['cli.cjs', 'cli.cache'].map((name) => join(__dirname, '..', 'dist', name));
const script = new Script(`(function (require, __filename) {${readFileSync(filename, 'utf8')}\n})`, {
  filename,
  cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
});
script.runInThisContext()(require, filename);

// The build takes the bytecode from here.
module.exports = script;
