// @ts-check
// Runs main.ts, which every supported version of Node can do once it is bundled.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const folder = mkdtempSync(join(tmpdir(), "crawlite-train-"));
try {
  const outfile = join(folder, "train.cjs");
  const entry = new URL("main.ts", import.meta.url);
  const define = { "import.meta.url": JSON.stringify(entry.href) };
  await build({ entryPoints: [fileURLToPath(entry)], outfile, bundle: true, platform: "node", define });
  const args = ["--max-old-space-size=8000", outfile, ...process.argv.slice(2)];
  process.exitCode = spawnSync(process.execPath, args, { stdio: "inherit" }).status ?? 1;
} finally {
  rmSync(folder, { recursive: true });
}
