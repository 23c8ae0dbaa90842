import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { Cli, ROOT } from "../support/cli.js";

test("garbage does not pile up behind a limit that V8 set before the first check", async () => {
  const cli = new Cli();
  cli.write(
    "litter.mjs",
    `import { setTimeout } from "node:timers/promises";
    import { tuneGarbageCollector } from ${JSON.stringify(pathToFileURL(join(ROOT, "dist/cli/garbage.js")))};
    const megabytes = (count) => Array.from({ length: count * 128 }, () => new Array(1024).fill(0.5));
    globalThis.seedFile = megabytes(60);
    gc();
    tuneGarbageCollector();
    let peak = 0;
    const batches = [];
    for (let n = 0; n < 100; n++) {
      // Each lives long enough to reach the old generation.
      batches[n % 10] = megabytes(2);
      gc({ type: "minor" });
      peak = Math.max(peak, process.memoryUsage().heapUsed / 2 ** 20);
      await setTimeout(10);
    }
    console.log(peak);`,
  );
  const { stdout } = await cli.spawn(process.execPath, "--expose-gc", "litter.mjs").ended;
  expect(Number(stdout)).toBeGreaterThan(80);
  expect(Number(stdout)).toBeLessThan(190);
});
