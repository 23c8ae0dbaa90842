import { expect, test } from "vitest";
import { DAY, HOUR, links, paths, redirect, startCrawler } from "../support/crawl.js";
import { type Site, startSite } from "../support/site.js";

function smallSite(): Promise<Site> {
  return startSite({ "/": links("/a"), "/a": "a" });
}

test("the seed file is read again at every run, and a line taken out retires its seed", async () => {
  const [first, second] = [await smallSite(), await smallSite()];
  const crawler = await startCrawler({ recrawlAfter: 0 });
  await crawler.crawl({ seeds: crawler.write("list.txt", first.url()) });
  crawler.write("list.txt", `not a url\n${second.url()}`);
  const warnings: string[] = [];
  await crawler.crawl({ onWarning: (warning) => warnings.push(warning) });
  expect([first.takePages(), second.takePages()]).toEqual([
    ["/", "/a"],
    ["/", "/a"],
  ]);
  expect(warnings).toEqual([expect.stringContaining("line 1"), expect.stringContaining("1 seed retired")]);
  expect(await crawler.status()).toMatchObject({ seeds: 1, crawled: 4 });

  crawler.write("list.txt", `${first.url()}\n${second.url()}`);
  expect(await crawler.crawl()).toMatchObject({ unchanged: 4 });
});

test("a file with only bad lines retires nothing", async () => {
  const site = await smallSite();
  const crawler = await startCrawler();
  crawler.write("seed.txt", site.url());
  await crawler.crawl();
  crawler.write("seed.txt", "not a url");
  await expect(crawler.crawl()).rejects.toThrow(/line 1/);
  expect(await crawler.status()).toMatchObject({ seeds: 1 });
});

test("retiring the last seed leaves nothing queued", async () => {
  const site = await smallSite();
  const crawler = await startCrawler();
  crawler.write("seed.txt", site.url());
  await crawler.crawl({ maxPages: 1 });
  crawler.write("seed.txt", "# none");
  await expect(crawler.crawl()).rejects.toThrow(/no seeds/);
  expect(await crawler.status()).toMatchObject({ seeds: 0, queued: 0, crawled: 1 });
});

test("a seed that is removed by hand stays removed while the file is edited", async () => {
  const [kept, removed] = [await smallSite(), await smallSite()];
  const crawler = await startCrawler({ recrawlAfter: 0 });
  crawler.write("seed.txt", `${kept.url()}\n${removed.url()}`);
  await crawler.crawl();
  removed.takePages();
  await crawler.seeds.remove([removed.url()]);
  crawler.write("seed.txt", `# edited\n${kept.url()}\n${removed.url()}`);
  expect(await crawler.crawl()).toMatchObject({ visited: 2 });
  expect(removed.requests).toEqual([]);
});

test("removing a seed also stops the host that it redirected to", async () => {
  const [home, kept] = [await smallSite(), await smallSite()];
  const site = await startSite({ "/": redirect(home.url()) });
  const crawler = await startCrawler({ allowPrivate: true });
  await crawler.crawl({ seeds: [site.url(), kept.url()] });
  await crawler.seeds.remove([site.url()]);
  crawler.clock.skip(DAY);
  home.takePages();
  site.takePages();
  expect(await crawler.crawl()).toMatchObject({ visited: 2 });
  expect([...home.requests, ...site.requests]).toEqual([]);
});

test("every= covers a seed's pages, and follows the file", async () => {
  const site = await smallSite();
  const crawler = await startCrawler();
  crawler.write("seed.txt", site.url());
  await crawler.crawl();
  crawler.clock.skip(HOUR);
  crawler.write("seed.txt", `${site.url()} every=1h`);
  expect(await crawler.crawl()).toMatchObject({ visited: 2 });
  crawler.clock.skip(HOUR);
  crawler.write("seed.txt", site.url());
  expect(await crawler.crawl()).toMatchObject({ visited: 0 });
});

test("a seed that is removed during a run stops in it", async () => {
  const site = await startSite({ "/": links(...paths(500)), "*": "page" });
  const crawler = await startCrawler({ seeds: [site.url()], delay: "1s", speed: 20, timeout: "1h", trapGuard: false });
  const editor = await crawler.another();
  await crawler.crawl({ onPage: ({ url }) => url === site.url("/p1") && editor.seeds.remove([site.url()]) });
  expect(site.pageRequests.length).toBeLessThan(20);
  crawler.clock.skip(DAY);
  expect(await crawler.status()).toMatchObject({ queued: 0, due: 0 });
});

test("a seed that is removed while its redirect is on the way brings no host in", async () => {
  const home = await smallSite();
  const site = await startSite();
  const crawler = await startCrawler({ seeds: [site.url()], allowPrivate: true });
  site.serve({ "/": () => crawler.seeds.remove([site.url()]).then(() => redirect(home.url())) });
  expect(await crawler.crawl()).toMatchObject({ stoppedBy: "done", queued: 0 });
  expect(home.pageRequests).toEqual([]);
});

test("a crawled page that becomes a seed during a run passes its new depth on in it", async () => {
  const site = await startSite({ "/": links("/a", "/last"), "/a": links("/b"), "*": "page" });
  const crawler = await startCrawler({ seeds: [site.url()], maxDepth: 1 });
  await crawler.crawl({ maxPages: 2 });
  await crawler.crawl({ onPage: ({ url }) => url === site.url("/last") && crawler.seeds.add([site.url("/a")]) });
  expect((await crawler.records(site))["/b"]).toMatchObject({ depth: 1 });
});
