import { setTimeout as sleep } from "node:timers/promises";
import zlib from "node:zlib";
import { expect, test } from "vitest";
import { all, onEachStore } from "../admin/support.js";
import { links, redirect, startCrawler } from "../support/crawl.js";
import { type Route, startSite } from "../support/site.js";
import { file, nextDay, noise, page, stored, storedPaths } from "./support.js";

const zip = (body: string | Buffer) => file("application/zip", body);
const LARGE = noise(1_300_000);

async function crawled(routes: Record<string, Route>, options = {}, start = startCrawler) {
  const [site, crawler] = [await startSite(routes), await start()];
  const summary = await crawler.crawl({ seeds: [site.url()], download: "/*.zip$", allowPrivate: true, ...options });
  return { site, crawler, summary };
}

onEachStore((start) => {
  test("linked files that match are stored from any host and at any depth, and revisited with validators", async () => {
    const far = await startSite({ "/far.zip": redirect("/signed?s=1"), "/signed": zip("far"), "/page.html": "" });
    const routes = {
      "/": page(links("/a.zip", "/b.tar", far.url("/far.zip"), far.url("/page.html"))),
      "*": zip(LARGE),
    };
    const expected = { "/a.zip": LARGE.toString("latin1"), "/far.zip": "-> /signed?s=1", "/signed?s=1": "far" };
    const { site, crawler } = await crawled(routes, {}, start);
    expect([site.takePages(), far.takePages()]).toEqual([
      ["/", "/a.zip", "/b.tar"],
      ["/far.zip", "/signed?s=1"],
    ]);
    expect(await stored(crawler)).toEqual(expected);
    for (const _ of [1, 2]) expect(await nextDay(crawler)).toMatchObject({ files: 3, filesStored: 0, changed: 0 });
    expect(site.requests.find(({ path }) => path === "/a.zip")?.headers).toHaveProperty("if-none-match");
    expect(await stored((await crawled(routes, { maxDepth: 0 }, start)).crawler)).toEqual(expected);
  });
});

test("a pattern that is added later gets the files, and one that is taken away ends their requests", async () => {
  const far = await startSite({ "*": zip("far") });
  const routes = {
    "/": file("text/html", page(links("/a.zip", far.url("/b.zip"), far.url("/c.tar")))),
    "*": zip("near"),
  };
  const { crawler } = await crawled(routes, { download: [] });
  await crawler.crawl({ download: "/*.zip$" });
  expect(await stored(crawler)).toEqual({ "/a.zip": "near", "/b.zip": "far" });
  far.takePages();
  await crawler.config.unset("download");
  await nextDay(crawler, { download: "/*.tar$" });
  expect(far.takePages()).toEqual(["/c.tar"]);
});

test("a text file is still read as a page, and the pages that match are not stored twice", async () => {
  const routes = {
    "/": page(links("/d/", "/d/a.csv")),
    "/d/": page("<p>Data</p>"),
    "/d/a.csv": file("text/csv", "port,depth\nCowes,9\n"),
  };
  const { site, crawler, summary } = await crawled(routes, { download: "/d/" });
  expect([await storedPaths(crawler), summary.notes]).toEqual([["/d/a.csv"], []]);
  expect((await crawler.records(site))["/d/a.csv"].text).toContain("Cowes");
  expect(site.takePages()).toEqual(["/", "/d/", "/d/a.csv"]);
});

test("a link that would alter something, or that its page says not to follow, is not downloaded", async () => {
  const { site } = await crawled({
    "/": page(`<a href="/a.zip" data-method="delete">x</a>${links("/shy")}`),
    "/shy": `<meta name=robots content=nofollow>${page(links("/b.zip"))}`,
  });
  expect(site.takePages()).toEqual(["/", "/shy"]);
});

test("a file over --max-file is not stored and not broken, and is fetched once the limit is raised", async () => {
  const unsized: Route = (_, response) =>
    void response.writeHead(200, { "content-type": "application/zip" }).end(LARGE);
  const bomb = {
    headers: { "content-type": "application/zip", "content-encoding": "gzip" },
    body: zlib.gzipSync(Buffer.alloc(2_000_000)),
  };
  const far = await startSite({ "/b.zip": unsized, "/c.zip": bomb });
  const { site, crawler, summary } = await crawled(
    { "/": page(links("/a.zip", far.url("/b.zip"), far.url("/c.zip"))), "/a.zip": zip(LARGE) },
    { maxFile: "1MB" },
  );
  expect([await storedPaths(crawler), await all(crawler.report("broken")), summary.failed]).toEqual([[], [], 0]);
  expect(summary.notes.join()).toContain("3 files not stored for being over --max-file");
  expect((await crawler.why(site.url("/a.zip"))).explanation).toContain("over --max-file (1MB)");
  await crawler.crawl({ maxFile: "2MB" });
  expect(await storedPaths(crawler)).toEqual(["/a.zip", "/b.zip", "/c.zip"]);
});

test.each([
  ["gzip", zlib.gzipSync],
  ["deflate", zlib.deflateSync],
  ["deflate", zlib.deflateRawSync],
  ["br", (bytes: Buffer) => zlib.brotliCompressSync(bytes, { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 1 } })],
  ["deflate, gzip", (bytes: Buffer) => zlib.gzipSync(zlib.deflateSync(bytes))],
])("a file that comes as %s is stored as itself, and not if it is cut short", async (coding, encode) => {
  const content = Buffer.from(LARGE.toString("hex"));
  const [headers, body] = [{ "content-type": "application/zip", "content-encoding": coding }, encode(content)];
  const { crawler } = await crawled(
    {
      "/": page(links("/a.zip", "/cut.zip")),
      "/a.zip": { headers, body },
      "/cut.zip": { headers, body: body.subarray(0, -99) },
    },
    { retries: 0 },
  );
  expect(await stored(crawler)).toEqual({ "/a.zip": content.toString() });
});

test("--timeout ends a file that stalls, and not one that keeps coming", async () => {
  const dripping =
    (pieces: number, ends: boolean): Route =>
    async (_, response) => {
      response.writeHead(200, { "content-type": "application/zip" });
      for (let n = 0; n < pieces; n++, await sleep(100)) response.write(LARGE.subarray(0, 70_000));
      if (ends) response.end();
    };
  const routes = {
    "/": page(links("/slow.zip", "/stuck.zip")),
    "/slow.zip": dripping(15, true),
    "/stuck.zip": dripping(5, false),
  };
  const { crawler, summary } = await crawled(routes, { timeout: "1s", retries: 0 });
  expect(await storedPaths(crawler)).toEqual(["/slow.zip"]);
  expect(summary.notes.join()).toMatch(/stuck\.zip \(timeout/);
});

test("a program's own fetcher, which gives whole bodies, brings files too", async () => {
  const fetch = async ({ url }: { url: string }) => {
    const [type, body] = url.endsWith(".zip")
      ? ["application/zip", LARGE]
      : ["text/html", Buffer.from(page(links("/a.zip")))];
    return {
      kind: "response" as const,
      status: /\.(txt|xml)$/.test(url) ? 404 : 200,
      headers: { "content-type": type },
      body,
    };
  };
  const crawler = await startCrawler({ fetcher: { fetch } });
  await crawler.crawl({ seeds: ["https://a.test/"], download: "/*.zip$" });
  expect(await stored(crawler)).toEqual({ "/a.zip": LARGE.toString("latin1") });
});

test("a file that is left out as a page is still downloaded, and its robots.txt still holds", async () => {
  const far = "/deep/a.zip";
  const robots = file("text/plain", "User-agent: *\nDisallow: /no");
  const { site, crawler, summary } = await crawled({
    "/": file("text/html", page(links(far, "/no.zip"))),
    "/robots.txt": robots,
    "*": zip("1"),
  });
  expect(summary.notes.join()).toContain(`robots.txt forbids 1 file: ${site.url("/no.zip")}`);
  site.serve({ [far]: zip("2") });
  await nextDay(crawler, { include: "/other/" });
  expect(await stored(crawler)).toEqual({ [far]: "2" });
});
