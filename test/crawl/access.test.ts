import { readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { expect, test } from "vitest";
import { certificate, listen } from "../fetch/support.js";
import { DAY, links, startCrawler, type TestCrawler } from "../support/crawl.js";
import { type Site, startSite } from "../support/site.js";
import { robots } from "./outages-network.js";

const redirect = (location: string) => ({ status: 302, headers: { location } });
const sent = (site: Site, name: string) => [...new Set(site.requests.map(({ headers }) => headers[name]))];

function filesHolding({ cwd }: TestCrawler, secret: string): string[] {
  return readdirSync(cwd).filter(
    (name) => name.startsWith("crawl.db") && readFileSync(join(cwd, name)).includes(secret),
  );
}

test("headers go to seed hosts only, are never stored, and are asked for again", async () => {
  const other = await startSite({ "*": "Other" });
  const site = await startSite({ "/robots.txt": redirect(other.url("/r")), "/": redirect(other.url("/x")) });
  const crawler = await startCrawler({ seeds: [site.url()], scope: "any", allowPrivate: true });
  await crawler.crawl({ header: ["X-Key: sesame"] });
  expect([sent(site, "x-key"), sent(other, "x-key")]).toEqual([["sesame"], [undefined]]);
  await expect(crawler.crawl()).rejects.toThrow(/--header/);
  await crawler.close();
  expect(filesHolding(crawler, "sesame")).toEqual([]);
  if (process.platform !== "win32") expect(statSync(crawler.db).mode & 0o077).toBe(0);
});

test("cookies that a site sets come back in later runs, and go to no other site", async () => {
  const other = await startSite({ "/": "Other" });
  const site = await startSite({ "/": { headers: { "set-cookie": "visit=1; Max-Age=999999" }, body: "Home" } });
  const crawler = await startCrawler({ seeds: [site.url(), other.url()] });
  await crawler.crawl();
  site.takePages();
  crawler.clock.skip(DAY);
  await (await crawler.another()).crawl();
  expect(sent(site, "cookie")).toEqual(["visit=1"]);
  if (other.hostname !== site.hostname) expect(sent(other, "cookie")).toEqual([undefined]);
});

test("a cookie file is read again at every run, and is not stored", async () => {
  const site = await startSite({ "/": { headers: { "set-cookie": "visit=1" }, body: "Home" } });
  const crawler = await startCrawler({ seeds: [site.url()], recrawlAfter: 0 });
  const save = (value: string) => crawler.write("cookies.txt", `${site.hostname}\tFALSE\t/\tFALSE\t0\tid\t${value}\n`);
  await crawler.crawl({ cookies: save("sesame") });
  expect(site.requests[0]?.headers.cookie).toBe("id=sesame");
  site.takePages();
  save("fresh");
  await crawler.crawl();
  expect(sent(site, "cookie")).toEqual([expect.stringContaining("id=fresh")]);
  await crawler.close();
  expect(filesHolding(crawler, "sesame")).toEqual([]);
});

test("the proxy carries everything, its password is not stored, and its absence is an outage", async () => {
  const site = await startSite();
  const proxy = await startSite({ [site.url("/robots.txt")]: robots(), [site.url()]: "<title>Proxied</title>" });
  const crawler = await startCrawler({ speed: 20, seeds: [site.url()], proxy: `http://me:sesame@${proxy.host}` });
  expect(await crawler.crawl()).toMatchObject({ added: 1 });
  expect(sent(proxy, "proxy-authorization")).toEqual([`Basic ${btoa("me:sesame")}`]);
  await proxy.stop();
  crawler.clock.skip(DAY);
  const summary = await crawler.crawl();
  expect(summary).toMatchObject({ stoppedBy: "offline", failed: 0, notes: [expect.stringContaining("(proxy: ")] });
  expect(site.requests).toEqual([]);
  await crawler.close();
  expect(filesHolding(crawler, "sesame")).toEqual([]);
});

test("a bad certificate is named, and fails no page", async () => {
  const { port } = await listen(createServer(certificate("valid")));
  const crawler = await startCrawler({ seeds: [`https://127.0.0.1:${port}/`], retries: 0 });
  const notes = [expect.stringMatching(/\(tls: self.signed certificate/)];
  expect(await crawler.crawl()).toMatchObject({ stoppedBy: "offline", failed: 0, queued: 1, notes });
});

test("a private host that no seed names is skipped, for as long as --allow-private is off", async () => {
  const other = await startSite({ "*": "Other", "/map.xml": { status: 404 } });
  const site = await startSite({ "/hop": redirect(other.url("/x")) });
  site.serve({ "/": links(other.url(), "/hop"), "/robots.txt": robots(`Sitemap: ${other.url("/map.xml")}`) });
  const crawler = await startCrawler({ speed: 10, seeds: [site.url()], scope: "any", recrawlAfter: 0 });
  expect(await crawler.crawl()).toMatchObject({ stoppedBy: "done", failed: 0, queued: 0 });
  expect(other.connections).toBe(0);
  await crawler.crawl({ allowPrivate: true });
  expect(other.takePages()).toEqual(["/", "/map.xml", "/x"]);
  await crawler.crawl({ allowPrivate: false });
  expect(await crawler.status()).toMatchObject({ skipped: 2 });
  expect(other.requests).toEqual([]);
});
