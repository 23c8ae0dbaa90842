// Replays years of real pages, a night for each day on which one was recorded, and counts false alarms and missed edits.
// HISTORIES names a folder of sets. A set has an index.json of {url, file, visits: [[day, bytes, label]]}, and each file
// holds a page's snapshots end to end, compressed with Brotli.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { openCrawler } from "../../dist/index.js";
import { groupBy } from "../../dist/model/group-by.js";
import { emptyFolder, printTable } from "./measure.mjs";

const SETTINGS = { maxDepth: 0, sitemaps: false, feeds: false, delay: 0, recrawlAfter: 0 };

function snapshotsOf(folder, { url, file, visits }) {
  let rest = brotliDecompressSync(readFileSync(join(folder, file)));
  return visits.map(([day, length, label]) => {
    const body = rest.subarray(0, length);
    rest = rest.subarray(length);
    return { url, day, label, body };
  });
}

/** Sets `isReported` on each snapshot of one site. */
async function watch(snapshots, cwd) {
  const site = { pages: new Map(), offsetMs: 0 };
  const headers = { "content-type": "text/html; charset=utf-8" };
  const fetcher = {
    async fetch({ url }) {
      const body = site.pages.get(url) ?? null;
      return { kind: "response", status: body ? 200 : 404, headers, body };
    },
  };
  const crawler = await openCrawler({ ...SETTINGS, cwd, fetcher, clock: { now: () => Date.now() + site.offsetMs } });
  const inOrder = snapshots.toSorted((a, b) => a.day.localeCompare(b.day));
  for (const [day, ofDay] of groupBy(inOrder, (snapshot) => snapshot.day)) {
    site.offsetMs = Date.parse(day) - Date.now();
    for (const { url, body } of ofDay) site.pages.set(url, body);
    await crawler.crawl({ seeds: [...site.pages.keys()] });
    const reported = new Set();
    for await (const { url } of crawler.changes({ cursor: "bench", kind: "changed,gone,moved,back" }))
      reported.add(url);
    for (const snapshot of ofDay) snapshot.isReported = reported.has(snapshot.url);
  }
  await crawler.close();
}

export async function histories({ scratch }) {
  const root = process.env.HISTORIES;
  if (!root) return console.log("\nHistories: left out, since HISTORIES names no folder");
  const rows = [];
  for (const name of readdirSync(root).filter((each) => existsSync(join(root, each, "index.json")))) {
    const folder = join(root, name);
    const pages = JSON.parse(readFileSync(join(folder, "index.json"), "utf8"));
    const all = pages.flatMap((page) => snapshotsOf(folder, page));
    for (const ofSite of groupBy(all, ({ url }) => new URL(url).host).values())
      await watch(ofSite, emptyFolder(join(scratch, "work")));
    const [quiet, edits] = ["quiet", "edit"].map((label) => all.filter((snapshot) => snapshot.label === label));
    const reported = (some) => some.filter(({ isReported }) => isReported).length;
    rows.push([name, pages.length, quiet.length, reported(quiet), edits.length, edits.length - reported(edits)]);
  }
  printTable("Real histories", [["set", "pages", "quiet visits", "false alarms", "edits", "missed"], ...rows]);
}
