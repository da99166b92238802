// Preloaded into a measured process, to print its peak resident memory in KiB as it exits.
const { writeSync } = require('node:fs');

process.on('exit', () => writeSync(2, `peak ${process.resourceUsage().maxRSS}\n`));
