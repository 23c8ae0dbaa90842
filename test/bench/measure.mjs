import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const here = (name) => fileURLToPath(new URL(name, import.meta.url));
export const FLAT_OUT = ["--delay", "0", "--per-host", "16", "--concurrency", "16"];

export function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export function emptyFolder(path) {
  rmSync(path, { recursive: true, force: true });
  mkdirSync(path, { recursive: true });
  return path;
}

/** Times a whole process. What it writes to descriptor 3 comes back as `side`. */
export async function timed(command, args, { cwd, okCodes = [0], stdout = "pipe" } = {}) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/_proxy$|^CRAWLITE_/i.test(name)));
  const startedAt = performance.now();
  const child = spawn(command, args.map(String), { cwd, env, stdio: ["ignore", stdout, "pipe", "pipe"] });
  const texts = ["", "", "", ""];
  for (const n of [1, 2, 3]) child.stdio[n]?.setEncoding("utf8").on("data", (text) => (texts[n] += text));
  const [code] = await once(child, "close");
  const seconds = (performance.now() - startedAt) / 1000;
  if (!okCodes.includes(code)) throw new Error(`${command} ${args.join(" ")} exited ${code}: ${texts[2].slice(-500)}`);
  return { seconds, stdout: texts[1], side: texts[3] };
}

/** This checkout, and the one that `--beside` names. */
export function builds({ beside }) {
  return [{ suffix: "", root: undefined }, ...(beside ? [{ suffix: ", other build", root: beside }] : [])];
}

/** Runs the command that is built in `root`, and gives its time, CPU time and peak memory. */
export async function crawlite(args, { root = here("../.."), ...options } = {}) {
  const result = await timed(
    process.execPath,
    ["--require", here("usage.cjs"), join(root, "dist/cli/bin.cjs"), ...args],
    options,
  );
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(result.side);
  return { ...result, megabytes: maxRSS / 1024, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6 };
}

export function printTable(title, rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => String(row[column] ?? "").length)));
  const cell = (text, column) => (column === 0 ? text.padEnd(widths[0]) : text.padStart(widths[column]));
  console.log(`\n${title}`);
  for (const row of rows)
    console.log(`  ${row.map((value, column) => cell(String(value), column)).join("  ")}`.trimEnd());
}
