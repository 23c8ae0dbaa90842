import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test, vi } from "vitest";
import { Cli, ROOT } from "../support/cli.js";

test("a second signal ends work that the first could not stop", async () => {
  const cli = new Cli();
  cli.write(
    "stuck.mjs",
    `import { stoppable } from ${JSON.stringify(pathToFileURL(join(ROOT, "dist/cli/signals.js")))};
    await stoppable((signal) => new Promise(() => {
      signal.onabort = () => setTimeout(() => console.log("still here"), 200);
      setInterval(() => {}, 1000);
      console.log("working");
    }));`,
  );
  const { child, output, ended } = cli.spawn(process.execPath, "stuck.mjs");
  for (const sign of ["working", "still here"]) {
    await vi.waitUntil(() => output.stdout.includes(sign), 30_000);
    child.kill("SIGTERM");
  }
  expect(await ended).toMatchObject({ code: 143, signal: null });
});
