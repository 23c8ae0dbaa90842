// Whether ten times the pages take ten times as long: the crawl, and each command that reads all of it.
import { closeSync, openSync, rmSync } from "node:fs";
import { join } from "node:path";
import { crawlite, emptyFolder, FLAT_OUT, printTable } from "../measure.mjs";
import { withNginx } from "../nginx.mjs";
import { generatedSite, seededRandom, writer } from "../site.mjs";

const SIZES = [20_000, 200_000];
const REPORTS = "broken redirects errors skipped traps duplicates noisy unchecked anchors titles orphans slow blocked";
const READERS = [
  ["status"],
  ["changes"],
  ...["jsonl", "csv", "urls"].map((format) => ["export", "--format", format]),
  ...["warc", "sitemap", "markdown", "site"].map((format) => ["export", "--format", format, "--output", "out"]),
  ...REPORTS.split(" ").map((name) => ["report", name]),
  ["search", writer(seededRandom(1))(1)],
];

export async function growth({ cache, scratch }) {
  const results = new Map();
  const note = (name, result) => results.set(name, [...(results.get(name) ?? []), result]);
  for (const size of SIZES) {
    const cwd = emptyFolder(join(scratch, "work"));
    await withNginx(generatedSite(cache, size), scratch, async (server) => {
      for (const { name, status, args } of [
        { name: "crawl", status: 200, args: [server.url, ...FLAT_OUT] },
        { name: "recrawl", status: 304, args: ["--recrawl-after", 0] },
      ]) {
        note(name, await crawlite(["crawl", ...args], { cwd }));
        const { pages } = await server.takeServed(status);
        if (pages !== size) throw new Error(`the ${name} got ${pages} of ${size} pages`);
      }
    });
    const stdout = openSync("/dev/null", "w");
    for (const args of READERS) {
      note(args.slice(0, 3).join(" "), await crawlite(args, { cwd, stdout }));
      rmSync(join(cwd, "out"), { recursive: true, force: true });
    }
    closeSync(stdout);
  }
  printTable(`Generated pages of 16 KB: ${SIZES.map((size) => size.toLocaleString("en")).join(" and ")}, one run`, [
    ["", "seconds", "seconds", "times as long", "peak MB", "peak MB"],
    ...Array.from(results, ([name, [small, large]]) => [
      name,
      small.seconds.toFixed(1),
      large.seconds.toFixed(1),
      (large.seconds / small.seconds).toFixed(1),
      small.megabytes.toFixed(0),
      large.megabytes.toFixed(0),
    ]),
  ]);
}
