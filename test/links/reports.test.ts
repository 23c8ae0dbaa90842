import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { orphanRows } from "../../src/report/links/orphans.js";
import { all, onEachStore, rulesOf, workerOn } from "../admin/support.js";
import { Cli } from "../support/cli.js";
import { DAY, links, paths, redirect } from "../support/crawl.js";
import { article, wordOf } from "../support/history.js";
import { type Route, type Site, startSite } from "../support/site.js";

function sitemap(site: Site, ...listed: string[]): Route {
  const body = `<urlset>${listed.map((path) => `<url><loc>${site.url(path)}</loc></url>`).join("")}</urlset>`;
  return { headers: { "content-type": "application/xml" }, body };
}

/** With the site's origin taken out of every URL. */
function local<Value>(site: Site, value: Value): Value {
  return JSON.parse(JSON.stringify(value).replaceAll(site.origin, "")) as Value;
}

function titled(title: string, name: string): string {
  return article(name).replace(/(?<=<title>).*?(?=<)/, title);
}

async function siteWithOrphans(): Promise<Site> {
  const site = await startSite({
    "/": article("home", links("/linked", "/old")),
    "/old": redirect("/moved", 301),
    "/self": article("self", links("/self")),
    "/ping": article("ping", links("/pong", "/linked")),
    "/pong": article("pong", links("/ping")),
    "*": ({ url }) => article(url),
  });
  site.serve({ "/sitemap.xml": sitemap(site, "/", "/linked", "/moved", "/alone", "/self", "/ping") });
  return site;
}

onEachStore((start) => {
  test.each(["checkAssets", "assets"])("with %s, what a style sheet names is listed under it", async (flag) => {
    const css = (body: string): Route => ({ headers: { "content-type": "text/css" }, body });
    const site = await startSite({
      "/": article("home", '<link rel="stylesheet" href="/a.css">'),
      "/a.css": css('@import "b.css"; @font-face { src: url(lost.woff2) }'),
      "/b.css": css("p { background: url(lost.png) }"),
    });
    const crawler = await start({ [flag]: true });
    await crawler.crawl({ seeds: [site.url()] });
    expect(local(site, await all(crawler.report("broken")))).toMatchObject([
      { url: "/lost.woff2", status: 404, linkedFrom: ["/a.css"] },
      { url: "/lost.png", status: 404, linkedFrom: ["/b.css"] },
    ]);
  });

  test("orphans are the pages that no links lead to from a seed, alone or in groups", async () => {
    const [site, crawler] = await Promise.all([siteWithOrphans(), start()]);
    await crawler.crawl({ seeds: [site.url()] });
    expect(local(site, await all(crawler.report("orphans")))).toMatchObject([
      { url: "/alone", foundOn: "/sitemap.xml", linkedFrom: [], certain: true },
      { url: "/self", linkedFrom: [] },
      { url: "/ping", linkedFrom: ["/pong"] },
      { url: "/pong", foundOn: "/ping", linkedFrom: ["/ping"] },
    ]);

    const { store } = await workerOn(crawler);
    const reads = vi.spyOn(store.urls.graph, "liveOf");
    expect(await all(orphanRows({ store, settings: rulesOf(store, {}).settings, now: 0 }))).toHaveLength(4);
    expect(reads.mock.calls.flat(2)).toHaveLength(3);

    const urls = async () =>
      local(
        site,
        (await all(crawler.report("orphans"))).map(({ url }) => url),
      ).sort();
    site.serve({ "/linked": article("linked", links("/pong")), "/old": { status: 404 } });
    crawler.clock.skip(400 * DAY);
    await crawler.crawl();
    expect(await urls()).toEqual(["/alone", "/moved", "/self"]);
    await crawler.crawl({ seeds: [site.url("/alone")] });
    expect(await urls()).toEqual(["/moved", "/self"]);
  });

  test.each([
    [
      ["/", "/a", "/b", "/c"],
      ["/b", "/c"],
    ],
    [
      ["/a", "/b", "/c"],
      ["/a", "/b"],
    ],
  ])("with a sitemap of %j as the only seed, the orphans are %j", async (listed, orphans) => {
    const pages = { "/": article("home", links("/a")), "/b": article("b", links("/c")) };
    const [site, crawler] = await Promise.all([startSite({ ...pages, "*": ({ url }) => article(url) }), start()]);
    site.serve({ "/map.xml": sitemap(site, ...listed) });
    await crawler.crawl({ seeds: [site.url("/map.xml")] });
    expect(local(site, await all(crawler.report("orphans"))).map(({ url }) => url)).toEqual(orphans);
  });

  test("titles are missing or shared among the HTML content pages of one site", async () => {
    const routes = {
      "/a": titled("Shop", "a"),
      "/b": titled("Shop", "b"),
      "/blank": titled(" ", "blank"),
      "/own": titled("Own", "own"),
      "/own?print=1": `<link rel=canonical href=/own>${titled("Own", "own")}`,
      "/notes.txt": { headers: { "content-type": "text/plain" }, body: "Some notes" },
      "/lost": { status: 404, body: "<title>Shop</title>" },
    };
    const site = await startSite({ "/": article("home", links(...Object.keys(routes))), ...routes });
    const [other, crawler] = await Promise.all([startSite({ "/": titled("Own", "other") }), start()]);
    await crawler.crawl({ seeds: [site.url(), other.url()] });
    expect(local(site, await all(crawler.report("titles")))).toEqual([
      { url: "/blank", problem: "missing", title: null, pages: 1 },
      { url: "/a", problem: "shared", title: "Shop", pages: 2 },
      { url: "/b", problem: "shared", title: "Shop", pages: 2 },
    ]);
  });

  test("slow goes by responseMs, which an earlier version does not have", async () => {
    const late = () => sleep(60, article("late"));
    const site = await startSite({ "/": article("home", links("/late", "/a")), "/late": late, "/a": article("a") });
    const crawler = await start();
    await crawler.crawl({ seeds: [site.url()] });
    const rows = await all(crawler.report("slow"));
    const times = Object.values(await crawler.records(site)).map(({ responseMs }) => responseMs);
    expect(rows.map(({ responseMs }) => responseMs)).toEqual(times.sort((a, b) => b - a));
    expect(await all(crawler.report("slow", { limit: 1 }))).toEqual(rows.slice(0, 1));
    expect(await all(crawler.report("slow", { slowerThan: rows[0].responseMs }))).toEqual([]);
    const slow = await all(crawler.report("slow", { slowerThan: "50ms" }));
    expect(slow.map(({ url }) => url)).toContain(site.url("/late"));

    site.serve({ "/a": article("a", "<p>A line that is new.") });
    crawler.clock.skip(400 * DAY);
    expect(await crawler.crawl()).toMatchObject({ changed: 1, unchanged: 2 });
    const versions = await all(crawler.pages({ history: true, include: "/a$" }));
    expect(versions.map(({ responseMs }) => responseMs)).toEqual([null, expect.any(Number)]);
  });

  test("unchecked has the links of which nothing was learned, and broken has not", async () => {
    const other = await startSite({
      "/robots.txt": { headers: { "content-type": "text/plain" }, body: "User-agent: *\nDisallow: /private" },
      "/fine": "fine",
    });
    const wall = { status: 403, headers: { "cf-mitigated": "challenge" }, body: "<title>Just a moment...</title>" };
    const hrefs = ["/walled", other.url("/private"), other.url("/fine"), other.url("/lost")];
    const [site, crawler] = await Promise.all([
      startSite({ "/": article("home", links(...hrefs)), "/walled": wall }),
      start(),
    ]);
    await crawler.crawl({ seeds: [site.url()], checkExternal: true, retries: 0 });
    expect(local(site, await all(crawler.report("unchecked")))).toMatchObject([
      { url: "/walled", status: 403, reason: "blocked", linkedFrom: ["/"] },
      { url: other.url("/private"), status: null, reason: "robots", linkedFrom: ["/"] },
    ]);
    expect(await all(crawler.report("broken"))).toMatchObject([{ url: other.url("/lost") }]);
  });
});

test("the command prints each report for a person, and --fail sees its rows", async () => {
  const [site, cli] = [await siteWithOrphans(), new Cli()];
  const evil = "Same \u001b[31m";
  site.serve({ "/alone": titled(evil, "alone") + links("/linked#lost"), "/moved": titled(evil, "moved") });
  await cli.crawl(site.url());
  const printed = async (name: string) => {
    const { code, stdout, stderr } = await cli.run("report", name, "--fail");
    expect([code, stderr]).toEqual([5, ""]);
    return local(site, stdout);
  };
  expect(await printed("anchors")).toBe("/linked#lost\n    on /alone\n");
  expect(await printed("titles")).toMatch(/^2 pages titled "Same \ufffd\[31m":\n( {4}\/(alone|moved)\n){2}$/);
  expect(await printed("orphans")).toContain("/ping (found on /sitemap.xml)\n    linked from /pong\n");
  expect(await printed("slow")).toMatch(/^URL +RESPONSE MS +STATUS/);
  expect(await cli.run("report", "unchecked", "--fail", "--json")).toMatchObject({ code: 0, stdout: "[]\n" });
  for (const [args, cause] of [
    [["slow", "--slower-than", "5"], "takes a duration"],
    [["slow", "--limit", "0"], "whole number"],
    [["titles", "--limit", "5"], "only for report noisy and report slow"],
    [["broken", "--slower-than", "1s"], "only for report slow"],
  ] as const)
    expect(await cli.run("report", args)).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
});

test("report skipped --reason lists the URLs that are skipped for that reason", async () => {
  const [site, cli] = [await startSite({ "/": article("home", links("/left-out", "/logout")) }), new Cli()];
  await cli.crawl(site.url(), "--exclude", "/left-out");
  const skipped = async (...flags: string[]) => local(site, await cli.json("report", "skipped", ...flags));
  expect(await skipped()).toHaveLength(2);
  expect(await skipped("--reason", "excluded")).toEqual([{ url: "/left-out", reason: "excluded", foundOn: "/" }]);
  expect(await skipped("--reason", "robots", "--fail")).toEqual([]);
  for (const [args, cause] of [
    [["skipped", "--reason", "robot"], /the reasons are .*robots.*, not "robot"/],
    [["traps", "--reason", "robots"], /only for report skipped/],
  ] as const)
    expect(await cli.run("report", args)).toMatchObject({ code: 2, stderr: expect.stringMatching(cause) });
});

test("orphans of a crawl that is not finished are marked as uncertain", async () => {
  const [site, cli] = [await startSite({ "*": ({ url }) => article(url) }), new Cli()];
  site.serve({ "/sitemap.xml": sitemap(site, ...paths(9)) });
  await cli.crawl(site.url(), "--max-pages", 4);
  const { stdout, stderr } = await cli.run("report", "orphans", "--json");
  expect([JSON.parse(stdout)[0].certain, stderr]).toEqual([false, expect.stringContaining("not finished")]);
});

test("a list too long for a cell is told of, and --flat has a row for each entry", async () => {
  const long = paths(40).map((path) => `${path}-${wordOf("0123456789").repeat(45)}`);
  const site = await startSite({
    "/": article("home", links(...long, "/old")),
    "/old": redirect("/"),
    "/lost": { status: 404 },
    "/seed": { status: 404 },
    "*": ({ url }) => article(url.slice(0, 4), links("/lost")),
  });
  const cli = new Cli();
  await cli.crawl(site.url(), site.url("/seed"), "--no-trap-guard");
  const whole = await cli.run("report", "broken", "--format", "csv");
  expect([whole.stdout.split("\n").length, whole.stderr]).toEqual([4, expect.stringMatching(/32,767.*--flat/)]);
  const flat = await cli.run("report", "broken", "--format", "csv", "--flat");
  expect([local(site, flat.stdout).replaceAll("HTTP 404", "").split("\n"), flat.stderr]).toEqual([
    ["url,status,error,linkedFrom", "/seed,404,,", ...long.map((path) => `/lost,404,,${path}`), ""],
    "",
  ]);
  expect(local(site, await cli.json("report", "redirects", "--flat"))).toMatchObject([
    { url: "/old", chain: "/old", step: 1 },
    { url: "/old", chain: "/", step: 2 },
  ]);
});
