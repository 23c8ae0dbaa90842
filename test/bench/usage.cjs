// Preloaded into the command under test, to report what it used.
const { existsSync, readFileSync, writeSync } = require("node:fs");

if (require("node:worker_threads").isMainThread) {
  process.on("exit", () => {
    const usage = process.resourceUsage();
    // On Linux, maxRSS starts from that of the parent.
    if (existsSync("/proc/self/status"))
      usage.maxRSS = Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1]);
    writeSync(3, JSON.stringify(usage));
  });
}
