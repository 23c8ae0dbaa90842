import { expect, test } from "vitest";
import { check } from "../../src/index.js";
import { links, paths, redirect, TestClock } from "../support/crawl.js";
import { startSite } from "../support/site.js";
import { addresses, checkSite, css, PICTURE, places, plain, project, QUICK } from "./support.js";

const WALL = { status: 403, headers: { "cf-mitigated": "challenge" }, body: "Just a moment" };

test("a finding has the address as written, before any redirect, with its line", async () => {
  const site = await startSite({
    "/": `<link rel="stylesheet" href="old.css">\n${links("old", "moved#there", "moved#not", "loop", "error")}
      <img src="a.png" srcset="lost.png 2x">`,
    "/old": redirect("/lost", 301),
    "/moved": redirect("/a"),
    "/loop": redirect("/loop"),
    "/error": { status: 500 },
    "/a": `<p id="there">A page</p>${links("htp://x")}`,
    "/a.png": PICTURE,
    "/old.css": redirect("/css/main.css"),
    "/css/main.css": css("a { color: red }\nb { background: url(lost.gif) }"),
  });
  const result = await checkSite(site);
  expect(places(result, site.origin)).toEqual([
    "/:2 old",
    "/:4 moved#not",
    "/:5 loop",
    "/:6 error",
    "/:7 lost.png",
    "/a:1 htp://x",
    "/css/main.css:2 lost.gif",
  ]);
  expect(result.findings[0]).toMatchObject({ verdict: "broken", url: site.url("/lost"), status: 404 });
  expect(result).toMatchObject({ outcome: "broken", stoppedBy: "done", pages: 2, links: { ok: 3, broken: 7 } });
});

test("what was not asked, or turned us away, is unchecked and says why", async () => {
  const site = await startSite({
    "/robots.txt": plain("User-agent: *\nDisallow: /private"),
    "/": `${links("/private", "/wall", "/quiet", "/large")}<a href="/posts/1" data-method="delete">Delete</a>`,
    "/wall": WALL,
    "/quiet": `<meta name="robots" content="nofollow"><p>Quiet</p>${links("/beyond")}`,
    "/large": "x ".repeat(2000),
  });
  const result = await checkSite(site, { maxBody: 1000 });
  expect(Object.fromEntries(result.findings.map(({ address, reason }) => [address, reason]))).toEqual({
    "/private": expect.stringContaining("robots.txt"),
    "/wall": expect.stringContaining("Cloudflare"),
    "/large": expect.stringContaining("--max-body"),
    "/posts/1": expect.stringContaining("might alter"),
    "/beyond": expect.stringContaining("nofollow"),
  });
  expect(result).toMatchObject({ outcome: "clean", links: { unchecked: 5 } });
  expect(site.pageRequests).not.toContain("/posts/1");
});

test.each([
  [403, ["/fails", "/lost"]],
  ["403, 404", ["/fails"]],
  [["400-403", "5xx"], ["/lost"]],
])("accept %j leaves %j", async (accept, broken) => {
  const site = await startSite({
    "/": links("/closed", "/lost", "/fails"),
    "/closed": { status: 403 },
    "/fails": { status: 500 },
  });
  expect(addresses(await checkSite(site, { accept }))).toEqual(broken);
});

test("what is excluded, and what is on another host, is not requested", async () => {
  const other = await startSite();
  const site = await startSite({
    "/": `${links("/api/lost", "/to-api", other.url("/lost"))}<img src="/api/a.png"><img src="${other.url("/a.png")}">`,
    "/to-api": redirect("/api/other"),
  });
  const result = await checkSite(site, { exclude: "/api/", allowPrivate: true });
  expect(result).toMatchObject({ outcome: "clean", findings: [], links: { excluded: 3, outside: 2 } });
  expect([site.takePages(), other.requests]).toEqual([["/", "/to-api"], []]);
});

test("a site that has moved to another host is checked there, under its robots.txt", async () => {
  const now = await startSite({ "/": `${links("/lost")}<img src="/lost.png">`, "/robots.txt": plain("") });
  const before = await startSite({ "/": redirect(now.url(), 301), "/robots.txt": redirect(now.url("/robots.txt")) });
  expect(addresses(await checkSite(before, { allowPrivate: true }))).toEqual(["/lost", "/lost.png"]);
});

test("a sitemap's pages are checked, and its dead entries are listed under it", async () => {
  const site = await startSite({ "/": "Home", "/orphan": links("/lost") });
  const entries = ["/orphan", "/dead"].map((path) => `<url><loc>${site.url(path)}</loc></url>`).join("");
  site.serve({
    "/sitemap.xml": { headers: { "content-type": "application/xml" }, body: `<urlset>${entries}</urlset>` },
  });
  const expected = ["/orphan:1 /lost", `/sitemap.xml:null ${site.url("/dead")}`];
  expect(places(await checkSite(site), site.origin)).toEqual(expected);
  expect(places(await check(site.url("/sitemap.xml"), QUICK), site.origin)).toEqual(expected);
});

test.each([
  [{ "/robots.txt": plain("User-agent: *\nDisallow: /") }, /robots\.txt forbids/],
  [{ "/robots.txt": { status: 500 } }, /robots.*500/],
  [{ "/": { status: 404 } }, /404/],
  [{ "/": WALL }, /Cloudflare/],
  [{ "/": PICTURE }, /no HTML page/],
])("a check that sees no page says why: %j", async (routes, why) => {
  const site = await startSite({ "/": "Home", ...routes });
  expect(await checkSite(site)).toMatchObject({ outcome: "empty", notes: [expect.stringMatching(why)] });
});

test("a site that does not answer at all says so", async () => {
  const site = await startSite();
  await site.stop();
  expect(await checkSite(site)).toMatchObject({ outcome: "empty", notes: [expect.stringMatching(/connect/)] });
});

test("a budget leaves the rest unchecked", async () => {
  const site = await startSite({ "/": links(...paths(5)), "*": ({ url }) => `Page ${url}` });
  const result = await checkSite(site, { maxPages: 3 });
  expect(result).toMatchObject({ outcome: "incomplete", stoppedBy: "max-pages", links: { ok: 2, unchecked: 3 } });
});

test("a site that goes down midway is incomplete, and its links are not broken", async () => {
  const site = await startSite({ "/": links(...paths(5)), "/p0": "First", "/p1": () => void site.stop() });
  const result = await checkSite(site, { perHost: 1, patience: "10s", clock: new TestClock(20) });
  expect(result).toMatchObject({ outcome: "incomplete", stoppedBy: "offline", links: { ok: 1, unchecked: 4 } });
});

test("a page that gives 429 is unchecked, unless that is accepted", async () => {
  const site = await startSite({ "/": links("/busy"), "/busy": { status: 429 } });
  const clock = new TestClock(20);
  expect(await checkSite(site, { clock })).toMatchObject({ links: { broken: 0, unchecked: 1 } });
  expect(await checkSite(site, { clock, accept: 429 })).toMatchObject({ outcome: "clean", links: { ok: 1 } });
});

test("what a copy shares with its original is listed once", async () => {
  const page = `<title>Home</title><p>${"The same words stand on both of these pages. ".repeat(20)}</p>`;
  const body = page + links("/index.html", "/lost");
  const site = await startSite({ "/": body, "/index.html": body });
  expect(addresses(await checkSite(site))).toEqual(["/lost"]);
});

test("headers go to the site", async () => {
  const site = await startSite({ "/": ({ headers }) => (headers["x-key"] === "k" ? "Home" : { status: 401 }) });
  expect(await checkSite(site, { header: "X-Key: k" })).toMatchObject({ outcome: "clean", pages: 1 });
});

test("a refresh is a link, also in a header, and only a prompt one excuses its page's anchors", async () => {
  const site = await startSite({
    "/": links("/moved#any", "/session#not"),
    "/moved": { headers: { refresh: "0; url=lost" }, body: '<base href="/elsewhere/">Moved' },
    "/session": '<meta http-equiv="refresh" content="900; url=/">Your account',
  });
  const result = await checkSite(site);
  expect(places(result, site.origin)).toEqual(["/:2 /session#not", "/moved:null lost"]);
  expect(result.findings[1]).toMatchObject({ url: site.url("/lost"), status: 404 });
});

test("a redirect with a fragment of its own replaces the link's", async () => {
  const site = await startSite({
    "/": links("/merged#old", "/by-way#old", "/moved#old"),
    "/merged": redirect("/a#new", 301),
    "/by-way": redirect("/moved#new"),
    "/moved": redirect("/a"),
    "/a": '<p id="new">A page</p>',
  });
  expect(addresses(await checkSite(site))).toEqual(["/moved#old"]);
});

test("an asset for which a fallback page answers is broken, and a link to such a page is not", async () => {
  const site = await startSite({
    "/": `<link rel="stylesheet" href="lost.css?v=1"><img src="lost.png"><img src="a.png"><img src="draw?as=a.png">
      <script src="moved.js"></script>${links("/wiki/File:A.png")}`,
    "/a.png": PICTURE,
    "/moved.js": redirect("/lost.js"),
    "/robots.txt": plain(""),
    "*": ({ headers }) => (headers["if-none-match"] ? { status: 304 } : { headers: { etag: '"1"' }, body: "The app" }),
  });
  const db = project({}).path("check.db");
  for (const _ of ["first", "again"])
    expect(addresses(await checkSite(site, { db }))).toEqual(["lost.css?v=1", "lost.png", "moved.js"]);
});

test.each([
  [{ headers: { "content-type": "application/xml" }, body: "<urlset></urlset>" }, []],
  [redirect("/contents", 301), [{ verdict: "unchecked" }]],
  [{ status: 404 }, [{ verdict: "broken", status: 404 }]],
])("a link to the sitemap is judged by its answer %j", async (reply, findings) => {
  const site = await startSite({ "/": links("/sitemap.xml", "/contents"), "/contents": "All", "/sitemap.xml": reply });
  expect((await checkSite(site)).findings).toMatchObject(findings);
});

test("a copy in another folder has broken links of its own", async () => {
  const body = `<title>Guide</title><p>${"The same words stand in both versions. ".repeat(20)}</p>${links("next", "#no")}`;
  const site = await startSite({ "/": links("/v1/", "/v2/"), "/v1/": body, "/v2/": body });
  expect(places(await checkSite(site), site.origin)).toEqual(["/v1/:1 next", "/v1/:2 #no", "/v2/:1 next"]);
});

const START = `${links("#", "/", "/a", "/b", "/a.png")}<img src="/a.png">`;

test.each([
  [{ "/": `<meta name="robots" content="nofollow">${START}` }, "--ignore-nofollow"],
  [{ "/robots.txt": plain("User-agent: *\nAllow: /$\nAllow: /a.png\nDisallow: /") }, "--ignore-robots"],
])("a check that is kept to its start page does not pass: %j", async (routes, why) => {
  const site = await startSite({ "/": START, "/a.png": PICTURE, ...routes });
  const result = await checkSite(site);
  expect(result).toMatchObject({ outcome: "incomplete", pages: 1, notes: [expect.stringContaining(why)] });
  expect(result.notes[0]).toContain("only one page was read, and not 2 others");
});

test("a bot wall before the pages that a start page links to leaves them unchecked", async () => {
  const site = await startSite({ "/": START, "/a.png": PICTURE, "/a": WALL, "/b": WALL });
  expect(await checkSite(site)).toMatchObject({ outcome: "clean", links: { unchecked: 2, broken: 0 } });
});

test("one page passes where no more was asked for, or where there is no more", async () => {
  const site = await startSite({ "/": START, "/a.png": PICTURE, "/app": '<div id="app">Loading</div>' });
  expect(await checkSite(site, { maxDepth: 0 })).toMatchObject({ outcome: "clean", notes: [] });
  const notes = [expect.stringContaining("--render")];
  expect(await check(site.url("/app"), QUICK)).toMatchObject({ outcome: "clean", notes });
});

test("an asset that proves to be linked to while it is being asked for is not left queued", async () => {
  const gate = () => {
    let open = (): void => undefined;
    return { opened: new Promise<void>((resolve) => (open = resolve)), open: () => open() };
  };
  const [asked, linked] = [gate(), gate()];
  const site = await startSite({
    "/": `${links("/gallery")}<img src="/a.png">`,
    "/gallery": () => asked.opened.then(() => links("/a.png", "/next")),
    "/next": () => (linked.open(), "Next"),
    "/a.png": () => (asked.open(), linked.opened.then(() => PICTURE)),
  });
  expect(await checkSite(site, { perHost: 4 })).toMatchObject({ outcome: "clean", findings: [] });
});
