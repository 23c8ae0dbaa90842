import { expect, test } from "vitest";
import { Cli } from "../support/cli.js";
import { links, paths, redirect } from "../support/crawl.js";
import { all, article, crawledSite, wordOf } from "../support/history.js";
import { startSite } from "../support/site.js";

test("a broken link names every page that leads to it, until it is taken out", async () => {
  const routes = {
    "/a": article("a", links("/missing")),
    "/b": article("b", links("/old", "/error")),
    "/old": redirect("/missing"),
    "/error": { status: 500 },
  };
  const { site, crawler, nextDay } = await crawledSite(["/a", "/b"], routes);
  expect(await all(crawler.report("broken"))).toMatchObject([
    { url: site.url("/missing"), status: 404, linkedFrom: [site.url("/a"), site.url("/b")] },
    { url: site.url("/error"), status: 500, linkedFrom: [site.url("/b")] },
  ]);
  expect(await all(crawler.report("errors"))).toMatchObject([
    { url: site.url("/error"), error: expect.stringContaining("500") },
  ]);
  site.serve({ "/a": article("a"), "/b": article("b") });
  await nextDay();
  expect(await all(crawler.report("broken"))).toEqual([]);
});

test("external links and assets are asked for their status, dead hosts included, and stay out of the crawl", async () => {
  const other = await startSite({ "/fine": links("/deeper"), "/moved": redirect("/lost") });
  const dead = await startSite();
  await dead.stop();
  const page = article("a", links(other.url("/fine"), other.url("/moved"), dead.url("/x")));
  const routes = {
    "/a": `${page}<img src=/ok.png><img src=/no.png><script src=/no.js></script><link rel=stylesheet href=/no.css>`,
    "/ok.png": "",
  };
  const options = { checkExternal: true, checkAssets: true, allowPrivate: true };
  const { site, crawler, nextDay } = await crawledSite(["/a"], routes, options);
  const broken = async () =>
    Object.fromEntries((await all(crawler.report("broken"))).map(({ url, ...row }) => [url, row]));
  const missing = { status: 404, error: "HTTP 404 Not Found", errorKind: "http", linkedFrom: [site.url("/a")] };
  expect(await broken()).toEqual({
    [other.url("/lost")]: missing,
    [dead.url("/x")]: { ...missing, status: null, error: expect.stringMatching(/^connect/), errorKind: "connect" },
    ...Object.fromEntries(["/no.png", "/no.js", "/no.css"].map((path) => [site.url(path), missing])),
  });
  expect(other.takePages()).toEqual(["/fine", "/lost", "/moved"]);
  expect(Object.keys(await crawler.records(site))).toEqual(["/", "/a"]);

  site.serve({ "/no.png": "" });
  await nextDay();
  expect(await broken()).not.toHaveProperty([site.url("/no.png")]);
  expect(await crawler.verify()).toEqual([]);
});

test("--fail exits 5 only if there is a row", async () => {
  const cli = new Cli();
  const site = await startSite({ "/": links("/missing") });
  await cli.crawl(site.url());
  expect(await cli.run("report", "broken", "--fail")).toMatchObject({
    code: 5,
    stdout: `404 ${site.url("/missing")}\n    on ${site.url()}\n`,
  });
  expect((await cli.run("report", "redirects", "--fail")).code).toBe(0);
});

test("redirects show their chains and loops", async () => {
  const routes = {
    "/1": redirect("/2", 301),
    "/2": redirect("/end"),
    "/end": "end",
    "/x": redirect("/y"),
    "/y": redirect("/x"),
  };
  const { site, crawler } = await crawledSite(["/1", "/x"], routes);
  const rows = await all(crawler.report("redirects"));
  const chain = (...steps: string[]) => steps.map((path) => site.url(path));
  expect(rows[0]).toMatchObject({
    status: 301,
    chain: chain("/1", "/2", "/end"),
    hops: 2,
    loop: false,
    finalStatus: 200,
  });
  expect(rows[1]).toMatchObject({ chain: chain("/x", "/y", "/x"), loop: true });
});

test("duplicates are exact or near, and other pages are left out", async () => {
  const text = (seed: number) =>
    Array.from({ length: 300 }, (_, n) => wordOf((seed * 7919 + n * n) % 10_007)).join(" ");
  const routes = {
    ...Object.fromEntries(paths(20).map((path, n) => [path, `<p>${text(n)}`])),
    "/same": `<nav>Another menu</nav><p>${text(1)}`,
    "/near": `<p>${text(2)} and a few words more`,
  };
  const { site, crawler } = await crawledSite(Object.keys(routes), routes, { trapGuard: false });
  expect(await all(crawler.report("duplicates"))).toEqual([
    { kind: "exact", urls: [site.url("/p1"), site.url("/same")] },
    { kind: "near", urls: [site.url("/p2"), site.url("/near")] },
  ]);
});

test("why names the rule that decided each URL's fate", async () => {
  const routes = {
    "/robots.txt": { headers: { "content-type": "text/plain" }, body: "User-agent: *\nDisallow: /private" },
    "/a": article("a", links("/deep")),
  };
  const hrefs = ["/a", "/private/x", "/tag/x", "https://example.com/"];
  const { site, crawler } = await crawledSite(hrefs, routes, { exclude: "/tag/", maxDepth: 1, recrawlAfter: "/a=2h" });
  const why = (href: string) => crawler.why(new URL(href, site.origin).href);
  expect(await why("/private/x")).toMatchObject({ stage: "skipped", reason: "robots", rule: "Disallow: /private" });
  expect(await why("/tag/x")).toMatchObject({ reason: "excluded", rule: "--exclude /tag/", foundOn: site.url() });
  expect(await why("https://example.com/")).toMatchObject({ reason: "out-of-scope", rule: "--scope host" });
  expect(await why("/deep")).toMatchObject({
    rule: "--max-depth 1",
    path: ["/", "/a", "/deep"].map((path) => site.url(path)),
  });
  expect(await why("/a#part")).toMatchObject({
    stage: "crawled",
    rule: "--recrawl-after /a=2h",
    nextDueAt: expect.any(String),
  });
  expect(await why("/tag/never")).toMatchObject({ stage: "unknown", rule: "--exclude /tag/" });
  expect((await all(crawler.report("skipped"))).map(({ reason }) => reason)).toEqual([
    "robots",
    "excluded",
    "out-of-scope",
    "too-deep",
  ]);
});
