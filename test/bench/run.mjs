// npm run bench -- [SCENARIO...] [--runs N] [--beside CHECKOUT] [--peers FOLDER] [--slow-peers]
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir, totalmem } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

/** Those marked `long` run only when they are named. */
const SCENARIOS = {
  large: { file: "./speed.mjs" },
  manuals: { file: "./speed.mjs" },
  check: { file: "./speed.mjs" },
  tokens: { file: "./tokens.mjs" },
  polite: { file: "./polite.mjs" },
  freshness: { file: "./freshness.mjs" },
  memory: { file: "./memory.mjs", long: true },
  workers: { file: "./workers.mjs", long: true },
  postgres: { file: "./workers.mjs", long: true },
  growth: { file: "./large/growth.mjs", long: true },
  queueing: { file: "./scale.mjs", long: true },
  known: { file: "./scale.mjs", long: true },
  exporting: { file: "./scale.mjs", long: true },
  searching: { file: "./scale.mjs", long: true },
  views: { file: "./dashboard.mjs", long: true },
  watched: { file: "./dashboard.mjs", long: true },
  links: { file: "./large/links.mjs", long: true },
  files: { file: "./large/files.mjs", long: true },
  names: { file: "./names.mjs", long: true },
  mirror: { file: "./mirror.mjs" },
  articles: { file: "./articles.mjs", long: true },
  histories: { file: "./histories.mjs", long: true },
  dedup: { file: "./dedup.mjs", long: true },
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: "string", default: "3" },
    beside: { type: "string" },
    peers: { type: "string", default: process.env.BENCH_PEERS ?? "" },
    "slow-peers": { type: "boolean", default: false },
  },
});
const unknown = positionals.find((name) => !Object.hasOwn(SCENARIOS, name));
if (unknown || !/^[1-9]\d*$/.test(values.runs)) {
  console.error(`Give --runs a number, and name any of: ${Object.keys(SCENARIOS).join(", ")}`);
  process.exit(2);
}

const names = positionals.length > 0 ? positionals : Object.keys(SCENARIOS).filter((name) => !SCENARIOS[name].long);
// Generated inputs are kept between runs.
const cache = join(tmpdir(), `crawlite-bench-${process.getuid()}`);
mkdirSync(cache, { recursive: true });
const memory = `${Math.round(totalmem() / 2 ** 30)} GB`;
console.log(
  `Node ${process.versions.node}, ${cpus().length} x ${cpus()[0].model}, ${memory}; medians of ${values.runs}`,
);

const options = {
  runs: Number(values.runs),
  beside: values.beside && resolve(values.beside),
  peers: values.peers,
  slowPeers: values["slow-peers"],
};
for (const name of names) {
  const scratch = mkdtempSync(join(cache, "scratch-"));
  try {
    await (await import(SCENARIOS[name].file))[name]({ ...options, cache, scratch });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
