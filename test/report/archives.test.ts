import { createHash } from "node:crypto";
import { createReadStream, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { WARCParser } from "warcio";
import { writeSitemap } from "../../src/report/export/sitemap.js";
import { locate } from "../../src/store/open.js";
import { paths, redirect } from "../support/crawl.js";
import { article, crawledSite } from "../support/history.js";

function digestOf(bytes: Uint8Array): string {
  const bits = [...createHash("sha1").update(bytes).digest()].map((byte) => byte.toString(2).padStart(8, "0")).join("");
  return `sha1:${bits.replace(/.{5}/g, (five) => "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"[Number.parseInt(five, 2)])}`;
}

test.each(["a.warc", "a.warc.gz"])("warcio reads %s back, with matching digests and no secret", async (name) => {
  const latin = Buffer.from("<title>Caf\xe9</title>", "latin1");
  const headers = { "content-type": "text/html; charset=latin1", "content-encoding": "gzip", "set-cookie": "id=hush" };
  const routes = { "/zipped": { headers, body: gzipSync(latin) }, "/old": redirect("/zipped", 301) };
  const { site, crawler } = await crawledSite(["/zipped", "/old", "/missing"], routes, { header: "X-Key: hush" });
  const output = join(crawler.cwd, name);
  expect(await crawler.export({ output })).toBe(3);

  const responses = {};
  for await (const record of new WARCParser(createReadStream(output))) {
    if (record.warcType === "warcinfo") continue;
    const body = Buffer.from(await record.readFully(true));
    expect(record.warcPayloadDigest).toBe(digestOf(body));
    expect(record.httpHeaders.headers.get("content-length")).toBe(String(body.length));
    responses[record.warcTargetURI] = { body, status: Number(record.httpHeaders.statusCode) };
  }
  expect(responses).toMatchObject({
    [site.url("/zipped")]: { status: 200, body: latin },
    [site.url("/old")]: { status: 301 },
  });
  for await (const record of new WARCParser(createReadStream(output), { parseHttp: false })) {
    expect(record.warcHeaders.statusline).toBe("WARC/1.1");
    expect(record.warcBlockDigest).toBe(digestOf(await record.readFully()));
  }
  const bytes = readFileSync(output);
  expect((name.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString("latin1")).not.toMatch(/hush|content-encoding/i);
});

const locsIn = (path: string): string[] =>
  Array.from(readFileSync(path, "utf8").matchAll(/<loc>(.*?)<\/loc>/g), ([, loc]) => loc);

test("a sitemap lists the pages that are there to be indexed", async () => {
  const routes = {
    "/a?x=1&y=2": article("a"),
    "/hidden": article("hidden", "<meta name=robots content=noindex>"),
    "/copy": `<link rel=canonical href="/">${article("copy")}`,
    "/old": redirect("/"),
  };
  const { site, crawler } = await crawledSite([...Object.keys(routes), "/missing"], routes);
  await crawler.export({ output: "sitemap.xml" });
  expect(locsIn(join(crawler.cwd, "sitemap.xml"))).toEqual([site.url(), site.url("/a?x=1&amp;y=2")]);
});

test.each([
  { urls: 2, bytes: 10_000, urlLength: 2047 },
  { urls: 100, bytes: 220, urlLength: 2047 },
])("a sitemap is split under an index at %o", async (limits) => {
  const { site, crawler } = await crawledSite(paths(4), { "*": ({ url }) => article(url) });
  const store = await locate(crawler.db, undefined).open(false);
  const pages = await store.pages.pages({ afterId: 0, limit: 10, bodies: true }).finally(() => store.close());
  await writeSitemap(pages, join(crawler.cwd, "out/map.xml"), undefined, limits);
  const parts = ["map-1.xml", "map-2.xml", "map-3.xml"];
  expect(readdirSync(join(crawler.cwd, "out"))).toEqual([...parts, "map.xml"]);
  expect(locsIn(join(crawler.cwd, "out/map.xml"))).toEqual(parts.map((part) => site.url(`/${part}`)));
  expect(parts.flatMap((part) => locsIn(join(crawler.cwd, "out", part)))).toEqual(pages.map(({ url }) => url));
});
