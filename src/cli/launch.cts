import fs = require("node:fs");
import nodeModule = require("node:module");
import vm = require("node:vm");
import type * as Entry from "./entry.js" with { "resolution-mode": "import" };

const manifest = require("../../package.json") as { version: string; engines: { node: string } };

/** `require`, with the bytecode that the build has stored. Another version of Node ignores that, and compiles the source. */
function loadBundle(): typeof Entry {
  const filename = require.resolve("../crawlite.cjs");
  const cachedData = fs.readFileSync(`${filename}.bytecode`);
  const script = new vm.Script(nodeModule.wrap(fs.readFileSync(filename, "utf8")), { filename, cachedData });
  const bundle = { exports: {} };
  (script.runInThisContext() as (...scope: unknown[]) => void)(
    bundle.exports,
    nodeModule.createRequire(filename),
    bundle,
    filename,
  );
  return bundle.exports as typeof Entry;
}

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
    // Name lookups share this pool. With the default of 4, two dead hosts send every other name to the
    // slower second route. Windows may ignore this, as does a pool that has started, so nothing relies on it.
    process.env.UV_THREADPOOL_SIZE ||= "64";
    const entry = loadBundle();
    entry.tuneGarbageCollector();
    void run(entry, args);
  }
}

export = launch;
