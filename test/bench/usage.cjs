// Preloaded into the command under test, to report what it used.
if (require("node:worker_threads").isMainThread) {
  process.on("exit", () => require("node:fs").writeSync(3, JSON.stringify(process.resourceUsage())));
}
