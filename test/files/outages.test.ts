import { expect, test } from "vitest";
import { links, redirect, startCrawler } from "../support/crawl.js";
import { startSite } from "../support/site.js";
import { nextDay, page, png, stored } from "./support.js";

async function withCdn() {
  const cdn = await startSite({ "*": png("x") });
  const site = await startSite({ "/": page(`<img src="${cdn.url("/a.png")}">`) });
  const crawler = await startCrawler({ speed: 50, timeout: "5m" });
  await crawler.crawl({ seeds: [site.url()], assets: true, allowPrivate: true });
  return { cdn, site, crawler };
}

test("a dead host of files does not make a run offline, also if nothing else is due", async () => {
  const { cdn, crawler } = await withCdn();
  await cdn.stop();
  const named = { stoppedBy: "done", notes: [expect.stringContaining(cdn.origin)] };
  expect(await nextDay(crawler)).toMatchObject({ ...named, visited: 1 });
  expect(await crawler.crawl()).toMatchObject({ ...named, visited: 0 });
});

test("a host of files that answers does not hide that the site is down", async () => {
  const { site, crawler } = await withCdn();
  await site.stop();
  expect(await nextDay(crawler)).toMatchObject({ stoppedBy: "offline", files: 1 });
});

test("the summary names a file that is gone only if a page still uses it", async () => {
  const release = (name: string) => ({
    "/": page(`<link rel=icon href=/${name}.png><img src=/signed><img src=/lost.png>`),
    "/signed": redirect(`/${name}-signed.png`),
    [`/${name}.png`]: png(name),
    [`/${name}-signed.png`]: png(name),
  });
  const [site, crawler] = [await startSite(release("old")), await startCrawler()];
  await crawler.crawl({ seeds: [site.url()], assets: true });
  site.serve({ ...release("new"), "/old.png": { status: 404 }, "/old-signed.png": { status: 403 } });
  expect((await nextDay(crawler)).notes).toEqual([
    `1 file could not be downloaded (any stored copy is kept): ${site.url("/lost.png")} (HTTP 404 Not Found)`,
  ]);
});

test("the files that a lost sign-in has cost are due in the next run", async () => {
  const form = "<!doctype html><title>Sign in</title><form method=post><input type=password></form>";
  let visits = 0;
  const site = await startSite({
    "/": () => (visits++ === 0 ? page(`<img src=/a.png><img src=/b.png>${links("/two")}`) : redirect("/login")),
    "/robots.txt": { status: 404 },
    "/login": form,
    "/b.png": { status: 403 },
    "*": redirect("/login"),
  });
  const crawler = await startCrawler();
  const options = { assets: true, header: "Cookie: s=1", recrawlAfter: "never", perHost: 1 };
  expect(await crawler.crawl({ seeds: [site.url()], ...options })).toMatchObject({ stoppedBy: "signed-out" });
  site.serve({
    "/": page("<img src=/a.png><img src=/b.png>"),
    "/a.png": png("a"),
    "/b.png": png("b"),
    "/two": page(""),
  });
  await crawler.crawl(options);
  expect(await stored(crawler)).toEqual({ "/a.png": "a", "/b.png": "b" });
});
