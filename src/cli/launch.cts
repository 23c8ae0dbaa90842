import nodeModule = require("node:module");
import type * as Entry from "./entry.js" with { "resolution-mode": "import" };

const manifest = require("../../package.json") as { version: string; engines: { node: string } };

/** Runs before the rest is loaded, since that may not parse on an old Node. */
function launch(run: (entry: typeof Entry, args: string[]) => Promise<void>): void {
  const args = process.argv.slice(2);
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    process.stderr.write(`crawlite: Node ${process.versions.node} is too old. It needs ${manifest.engines.node}.\n`);
    process.exitCode = 1;
  } else if (args.includes("--version")) {
    console.log(manifest.version);
  } else {
    // Name lookups share this pool. With the default of 4, two dead hosts would hold up every other.
    process.env.UV_THREADPOOL_SIZE ||= "64";
    // V8 lets its heap grow to four times what is in use. Any flag voids Node's compiled code, so this waits for the start.
    setTimeout(() => process.getBuiltinModule("node:v8").setFlagsFromString("--heap-growing-percent=30"), 1000).unref();
    (nodeModule as { enableCompileCache?: () => unknown }).enableCompileCache?.();
    void run(require("../crawlite.cjs") as typeof Entry, args);
  }
}

export = launch;
