// A second process on a store: node --expose-gc process.mjs JOB PATH. It prints a line once it is at its job.
import { setImmediate as turn, setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { createViteServer } from "vitest/node";

const [job, path] = process.argv.slice(2);
process.stdin.on("end", () => process.exit()).resume();

const vite = await createViteServer({
  configFile: false,
  logLevel: "error",
  server: { middlewareMode: true, ws: false, watch: null },
  optimizeDeps: { noDiscovery: true },
});
const load = (file) => vite.ssrLoadModule(fileURLToPath(new URL(file, import.meta.url)));
const { openSqliteStore } = await load("../../../src/store/sqlite/open.ts");
const { Bench, found, NOW, visit } = await load("../contract/bench.ts");

if (job === "lock") {
  // The store is dropped on purpose: its lock must outlive a garbage collection.
  await (await openSqliteStore(path, true)).runs.lock();
  await turn();
  globalThis.gc();
  console.log("locked");
} else if (job === "probe") {
  const store = await openSqliteStore(path, true);
  console.log("probing");
  for (;;) await store.runs.isRunning().then(turn);
} else {
  // Each commit visits one page and finds the next, so any whole state has exactly one page queued.
  const store = await openSqliteStore(path, true);
  const bench = new Bench(store, await store.runs.begin(NOW));
  await bench.seed(["/"]);
  for (let n = 0; ; n++) {
    const [claim] = (await bench.claim()).queued;
    await bench.commit({ found: [found(`/${claim.id}`)], visits: [visit(claim, NOW, claim.url.repeat(100))] });
    if (n === 20) console.log("writing");
    await sleep(0);
  }
}
