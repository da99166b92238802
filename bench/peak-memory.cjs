// Preloaded into a measured command. Both figures are the whole process's, with its threads.
const { readFileSync, writeSync } = require('node:fs');

if (require('node:worker_threads').isMainThread) {
  process.on('exit', () => {
    const [, written] = /wchar: (\d+)/.exec(readFileSync('/proc/self/io', 'utf8'));
    writeSync(2, `peak ${process.resourceUsage().maxRSS} written ${written}\n`);
  });
}
