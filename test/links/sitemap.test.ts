import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { expect, test } from "vitest";
import { writeSitemap } from "../../src/report/export/sitemap.js";
import { strictUri } from "../../src/report/output/uri.js";
import { workerOn } from "../admin/support.js";
import { links, startCrawler } from "../support/crawl.js";
import { article } from "../support/history.js";
import { Web } from "../support/web.js";

test.each([
  ["http://a.test/a|b[1]^?q={x}&r=`\\", "http://a.test/a%7Cb%5B1%5D%5E?q=%7Bx%7D&r=%60%5C"],
  ["http://[::1]:8080/[a]", "http://[::1]:8080/%5Ba%5D"],
  ["http://a.test/100%?a=%2f%zz%C3%A9", "http://a.test/100%25?a=%2f%25zz%C3%A9"],
  ["http://a.test/#/route#part", "http://a.test/#/route%23part"],
  ["https://a.test:8/a-._~!$&'()*+,;=:@/?/?", "https://a.test:8/a-._~!$&'()*+,;=:@/?/?"],
])("%s is %s by RFC 3986", (url, strict) => {
  expect(strictUri(url)).toBe(strict);
});

test("each scheme, host and port gets a sitemap of its own, and what is left out is told", async () => {
  const long = `/${"|".repeat(700)}`;
  const web = new Web((url) => article(url.href, url.href === "https://b.test/" ? links("/x|y", "/z", long) : ""));
  const crawler = await startCrawler({ fetcher: web });
  await crawler.crawl({ seeds: ["https://a.test/", "http://a.test:81/", "https://b.test/", "http://[::1]/"] });
  const pages = await (await workerOn(crawler)).store.pages.pages({ afterId: 0, limit: 99, bodies: true });
  const notes: string[] = [];
  const limits = { urls: 2, bytes: 10_000, urlLength: 2047 };
  const folder = join(crawler.cwd, "out");
  expect(await writeSitemap(pages, join(folder, "map.xml"), (note) => notes.push(note), limits)).toBe(6);
  const locs = (name: string) => readFileSync(join(folder, name), "utf8").match(/(?<=<loc>).*?(?=<)/g);
  expect(Object.fromEntries(readdirSync(folder).map((name) => [name.replace(/~\w{12}/, "~"), locs(name)]))).toEqual({
    "map.xml": ["https://a.test/"],
    "map_http_a.test_81.xml": ["http://a.test:81/"],
    "map_http_--1~_80.xml": ["http://[::1]/"],
    "map_https_b.test_443.xml": [1, 2].map((n) => `https://b.test/map_https_b.test_443-${n}.xml`),
    "map_https_b.test_443-1.xml": ["https://b.test/", "https://b.test/x%7Cy"],
    "map_https_b.test_443-2.xml": ["https://b.test/z"],
  });
  expect(notes.join("\n")).toMatch(/443\.xml has the 3 URLs of https:\/\/b\.test\.\n.*\nLeft out 1 URL /);

  const output = new PassThrough();
  expect(await crawler.export({ format: "sitemap", output, onWarning: (note) => notes.push(note) })).toBe(1);
  expect(String(output.read()).match(/<loc>[^<]*/g)).toEqual(["<loc>https://a.test/"]);
  expect(notes.join()).toMatch(/Left out \d+ URLs of other sites/);
});
