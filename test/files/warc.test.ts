import { createReadStream } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { WARCParser } from "warcio";
import { links, redirect, startCrawler, type TestCrawler } from "../support/crawl.js";
import { startSite } from "../support/site.js";
import { css, file, nextDay, noise, PNG, page, png } from "./support.js";

const LARGE = Buffer.concat(Array.from({ length: 17 }, () => noise(1024 * 1024)));
const ROUTES = {
  "/": page(`<img src=/home.png>${links("/docs/", "/a.zip", "/a.txt")}`),
  "/docs/": page("<link rel=stylesheet href=/s.css>"),
  "/s.css": css("a{b:url(/moved.png)}"),
  "/moved.png": redirect("/tile.png", 301),
  "/a.txt": file("text/plain", "High water is at noon."),
  "/a.zip": file("application/zip", LARGE),
  "*": png("1"),
};

async function recordsOf(crawler: TestCrawler, name: string, options = {}) {
  const output = join(crawler.cwd, name);
  const count = await crawler.export({ output, ...options });
  const records: { path: string; body: Buffer; type: string | null }[] = [];
  for await (const record of new WARCParser(createReadStream(output))) {
    if (record.warcType !== "response") continue;
    const [path, type] = [new URL(record.warcTargetURI).pathname, record.httpHeaders.headers.get("content-type")];
    records.push({ path, type, body: Buffer.from(await record.readFully(true)) });
  }
  expect(records).toHaveLength(count);
  return records;
}

test.each(["a.warc", "a.warc.gz"])(
  "%s holds each file once, or those of the pages that a filter leaves",
  async (name) => {
    const [site, crawler] = [await startSite(ROUTES), await startCrawler()];
    await crawler.crawl({ seeds: [site.url()], assets: true, download: "/a." });
    const records = await recordsOf(crawler, name);
    const at = (wanted: string) => records.find(({ path }) => path === wanted);
    expect(records.map(({ path }) => path).sort()).toEqual(
      "/ /a.txt /a.zip /docs/ /home.png /moved.png /s.css /tile.png".split(" "),
    );
    expect([at("/a.zip").body.equals(LARGE), at("/tile.png")]).toMatchObject([
      true,
      { type: "image/png", body: Buffer.from(`${PNG}1`, "latin1") },
    ]);

    site.serve({ "/tile.png": png("2") });
    await nextDay(crawler);
    const part = await recordsOf(crawler, name, { include: "/docs/", history: true });
    expect(part.map(({ path }) => path)).toEqual(["/docs/", "/s.css", "/moved.png", "/tile.png", "/tile.png"]);
  },
);
