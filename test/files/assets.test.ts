import { describe, expect, test } from "vitest";
import { all, onEachStore } from "../admin/support.js";
import { links, paths, redirect, startCrawler } from "../support/crawl.js";
import { type Route, startSite } from "../support/site.js";
import { css, file, nextDay, PNG, page, png, stored, storedPaths } from "./support.js";

const img = (...sources: string[]) => sources.map((source) => `<img src="${source}">`).join("");
const sheet = (href: string) => `<link rel=stylesheet href="${href}">`;

async function crawled(routes: Record<string, Route>, options = {}, start = startCrawler) {
  const [site, crawler] = [await startSite(routes), await start()];
  const summary = await crawler.crawl({ seeds: [site.url()], assets: true, ...options });
  return { site, crawler, summary };
}

onEachStore((start) => {
  test("what a page needs is stored, by way of style sheets and redirects, and asked for once", async () => {
    const markup = `${sheet("/a.css")}<link rel=icon href=/icon.png><script src=/app.js></script>
      <img src=/blank.gif data-src=/lazy.png srcset="/2x.png 2x"><p style="background:url(/moved.png)">
      <video src=/film.mp4 poster=/poster.png></video><img src=/count.gif width=1 height=1>`;
    const { site, crawler, summary } = await crawled(
      {
        "/": page(markup + links("/two")),
        "/two": page(sheet("/a.css")),
        "/a.css": css('@import "sub/b.css";'),
        "/sub/b.css": css("@import url(../a.css); @font-face { src: url(f.woff2?v=1#x) }"),
        "/moved.png": redirect("/tile.png", 301),
        "*": ({ url = "" }) => png(url),
      },
      {},
      start,
    );
    const files =
      "/2x.png /a.css /app.js /blank.gif /icon.png /lazy.png /moved.png /poster.png /sub/b.css /sub/f.woff2?v=1 /tile.png".split(
        " ",
      );
    expect(site.takePages()).toEqual([...files, "/", "/two"].sort());
    expect(await storedPaths(crawler)).toEqual(files);
    expect(await stored(crawler)).toMatchObject({ "/moved.png": "-> /tile.png", "/tile.png": "/tile.png" });
    expect(summary).toMatchObject({ visited: 2, files: 11, filesStored: 10, notes: [] });
    expect(Object.keys(await crawler.records(site))).toEqual(["/", "/two"]);

    expect(await crawler.crawl()).toMatchObject({ files: 0 });
    expect(await nextDay(crawler)).toMatchObject({ files: 11, filesStored: 0, changed: 0 });
    expect(site.requests.filter(({ headers }) => headers["if-none-match"])).toHaveLength(10);
    expect(await crawler.verify()).toEqual([]);
  });

  test("a picture that is linked as well is a page and a file, for one request", async () => {
    const { site, crawler } = await crawled(
      { "/": page(img("/a.png") + links("/a.png", "/b.png")), "*": png("one") },
      {},
      start,
    );
    expect([site.takePages(), await stored(crawler)]).toEqual([["/", "/a.png", "/b.png"], { "/a.png": "one" }]);
    expect((await crawler.records(site))["/a.png"]).toMatchObject({ state: "ok", contentType: "image/png" });
    // The other is visited before the page that comes to need it.
    site.serve({
      "/": page(img("/a.png") + links("/a.png", "/b.png", "/c")),
      "/c": page(links("/d")),
      "/d": page(img("/b.png")),
    });
    await nextDay(crawler);
    expect(await stored(crawler)).toEqual({ "/a.png": "one", "/b.png": "one" });
    site.takePages();
    site.serve({ "/a.png": png("two") });
    expect(await nextDay(crawler)).toMatchObject({ files: 2, filesStored: 1 });
    expect([site.takePages(), await stored(crawler)]).toEqual([
      ["/", "/a.png", "/b.png", "/c", "/d"],
      { "/a.png": "two", "/b.png": "one" },
    ]);
  });

  test("a file that no page uses any more is not asked for, until one does again", async () => {
    const { site, crawler } = await crawled(
      { "/": page(sheet("/1.css")), "/1.css": css("a{b:url(old.png)}"), "/2.css": css(""), "*": png("x") },
      {},
      start,
    );
    site.serve({ "/": page(sheet("/2.css")) });
    await nextDay(crawler);
    site.takePages();
    await nextDay(crawler);
    expect([site.takePages(), await storedPaths(crawler)]).toEqual([
      ["/", "/2.css"],
      ["/1.css", "/2.css", "/old.png"],
    ]);
    site.serve({ "/": page(sheet("/1.css")) });
    await nextDay(crawler);
    site.takePages();
    await nextDay(crawler);
    expect(site.takePages()).toEqual(["/", "/1.css", "/old.png"]);
  });
});

describe("a stored file is not replaced", () => {
  const SIGN_IN = "<!doctype html><title>Sign in</title><form><input type=password></form>";
  test.each<[string, Route]>([
    ["by a 404", { status: 404 }],
    ["by a 500", { status: 500 }],
    ["by a sign-in page", SIGN_IN],
    ["by a redirect to one", redirect("/door")],
    ["by an error sent as HTML with no markup", "Database error"],
    ["by an error in JSON", file("application/json", '{"error":1}')],
    ["by an empty answer", file("image/png", "")],
    ["by a part of itself", { status: 206, headers: { "content-type": "image/png" }, body: "x" }],
    [
      "by an answer that breaks off",
      (_, response) => void response.writeHead(200, { "content-length": 99 }).write("x", () => response.destroy()),
    ],
  ])("%s", async (_, answer) => {
    const routes = { "/": page(img("/a.png", "/b.png") + links("/b.png")), "/door": SIGN_IN, "*": png("good") };
    const { site, crawler } = await crawled(routes, { retries: 0 }, () => startCrawler({ speed: 20, timeout: "5m" }));
    site.serve({ "/a.png": answer, "/b.png": answer });
    const { notes, filesStored } = await nextDay(crawler);
    expect([await stored(crawler), filesStored]).toEqual([{ "/a.png": "good", "/b.png": "good" }, 0]);
    expect(notes.join()).toMatch(/could not be downloaded|behind a sign-in/);
  });
});

test("files on other hosts go by their robots.txt and the address guard, and get none of our secrets", async () => {
  const cdn = await startSite({ "/robots.txt": file("text/plain", "User-agent: *\nDisallow: /no"), "*": png("far") });
  const routes = { "/": page(img(cdn.url("/yes.png"), cdn.url("/no.png"))) };
  const guarded = await crawled(routes);
  expect([cdn.requests, await stored(guarded.crawler)]).toEqual([[], {}]);
  expect(guarded.summary.notes.join()).toContain("--allow-private");
  const { crawler, summary } = await crawled(routes, { allowPrivate: true, header: "Authorization: Bearer x" });
  expect([cdn.pageRequests, await stored(crawler)]).toEqual([["/yes.png"], { "/yes.png": "far" }]);
  expect(cdn.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
  expect(summary.notes.join()).toContain(`robots.txt forbids 1 file: ${cdn.url("/no.png")}`);
});

test("files keep the host's delay", async () => {
  const { site } = await crawled({ "/": page(img(...paths(4))), "*": png("x") }, { delay: "60ms" });
  const gaps = site.requests.slice(1).map(({ at }, n) => at - site.requests[n].at);
  expect([site.pageRequests.length, gaps.filter((ms) => ms < 30)]).toEqual([5, []]);
});

test("a crawl with a budget has the files of the pages that it got, from any host", async () => {
  const cdn = await startSite({ "/s.css": css("a{b:url(/deep.png)}"), "*": png("x") });
  const routes: Record<string, Route> = {
    "*": ({ url = "" }) =>
      url.endsWith(".png") ? png(url) : page(img(`${url}.png`) + sheet(cdn.url("/s.css")) + links(...paths(100))),
  };
  const { site, crawler, summary } = await crawled(routes, { maxPages: 3, allowPrivate: true, trapGuard: false });
  const pages = Object.keys(await crawler.records(site));
  expect([summary.stoppedBy, pages.length]).toEqual(["max-pages", 3]);
  expect(await storedPaths(crawler)).toEqual([...pages.map((path) => `${path}.png`), "/deep.png", "/s.css"].sort());
});

test("the setting can be added to a crawl that has checked its assets, and takes effect at once", async () => {
  const routes = {
    "/": file("text/html", page(sheet("/a.css") + img("/a.png"))),
    "/a.css": css("a{b:url(b.png)} c{d:url(lost.png)}"),
    "/a.png": png("a"),
    "/b.png": png("b"),
  };
  const { site, crawler } = await crawled(routes, { assets: false, checkAssets: true });
  expect(await storedPaths(crawler)).toEqual(["/a.css"]);
  expect((await crawler.why(site.url("/lost.png"))).explanation).toContain("404");
  await crawler.crawl({ assets: true });
  expect(await storedPaths(crawler)).toEqual(["/a.css", "/a.png", "/b.png"]);
});

test("what is excluded, would alter something or is a tool's is not stored, and is once that is lifted", async () => {
  const edit = `<title>Editing Harbour</title><form><textarea>The tide turns.</textarea></form>${img("/toolbar.png")}`;
  const { site, crawler } = await crawled(
    {
      "/": file("text/html", page(img("/ads/a.png", "/logout") + links("/w?action=edit"))),
      "/w": file("text/html", edit),
      "*": png("x"),
    },
    { exclude: "/ads/" },
  );
  expect(site.takePages()).toEqual(["/", "/w?action=edit"]);
  await crawler.config.unset("exclude");
  await crawler.crawl({ treatAsContent: "/w" });
  expect(await storedPaths(crawler)).toEqual(["/ads/a.png", "/toolbar.png"]);
});

test("a file's type is told from its bytes where its server says little", async () => {
  const { site, crawler } = await crawled({
    "/": page(img("/a.php", "/b", "/gone.png") + sheet("/c.css?1")),
    "/a.php": file("text/html", `${PNG}a`),
    "/b": file(undefined, `${PNG}b`),
    "/c.css": file("text/plain", "a{b:url(/b?2)}"),
    "/gone.png": "<!doctype html><title>Not found</title>",
  });
  expect(await storedPaths(crawler)).toEqual(["/a.php", "/b", "/b?2", "/c.css?1"]);
  expect((await crawler.why(site.url("/gone.png"))).explanation).toContain("a web page, and not the file");
  expect((await crawler.why(site.url("/b"))).explanation).toContain("It is stored as a file (image/png, 9B)");
  expect(await all(crawler.report("broken"))).toEqual([]);
});

test("a redirect to a page or a notice replaces no file, whatever that is called", async () => {
  const { site, crawler } = await crawled({
    "/": page(img("/a.png", "/b.png")),
    "/404.html": "<!doctype html><title>Harbour</title><p>We have looked everywhere.",
    "/denied": file("application/json", '{"error":1}'),
    "*": png("good"),
  });
  site.serve({ "/a.png": redirect("/404.html"), "/b.png": redirect("/denied") });
  expect((await nextDay(crawler)).notes.join()).toContain("/404.html (placeholder: the answer is a web page");
  expect(await stored(crawler)).toEqual({ "/a.png": "good", "/b.png": "good", "/denied": '{"error":1}' });
});

test.each(["assets", "checkAssets"])("with %s, style sheets that name ever new ones come to an end", async (name) => {
  const routes = { "/": page(sheet("/s.css")), "*": css('@import "i/s.css"; a{b:url(u/p.png)}') };
  const { site } = await crawled(routes, { assets: false, [name]: true });
  const folders = ["/", "/i/", "/i/i/", "/i/i/i/", "/i/i/i/i/"];
  const named = folders.flatMap((folder) => [`${folder}i/s.css`, `${folder}u/p.png`]);
  expect(site.takePages()).toEqual(["/", "/s.css", ...named].sort());
});

test("a webcam's stream is not read", async () => {
  const headers = { "content-type": "multipart/x-mixed-replace; boundary=b" };
  const { crawler, summary } = await crawled({
    "/": page(img("/cam")),
    "/cam": (_, response) => void response.writeHead(200, headers).write(Buffer.alloc(300_000)),
  });
  expect([await stored(crawler), summary.notes]).toEqual([{}, [expect.stringContaining("a live stream")]]);
});
