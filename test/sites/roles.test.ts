import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { repeats } from "../../src/policy/roles/copies.js";
import { changeLines, onEachStore } from "../admin/support.js";
import { DAY, links, paths, redirect, startCrawler } from "../support/crawl.js";
import { wordOf } from "../support/history.js";
import { type Routes, startSite } from "../support/site.js";
import { a, mirrorOf, page, prose, robots, SIGN_IN_FORM } from "./support.js";

// A busy machine would start a worker thread, and requests that run ahead of it would add to the tools that are counted here.
vi.mock("node:os", async (original) => ({ ...(await original<object>()), availableParallelism: () => 1 }));

const NAMES = paths(60, "n").map(wordOf);
const ARTICLES = NAMES.map((name) => `/wiki/${name}`);
const NOINDEX = robots("noindex");
const canonical = (href: string): string => `<link rel=canonical href="${href}">`;

/** Each article has an edit form and a history, under words that crawlite does not know. */
function wiki(over: Routes = {}, head = ""): Routes {
  const articles = NAMES.flatMap((name) => {
    const tools = ["muokkaus", "versiot"].map((tool) => a(`/w?sivu=${name}&do=${tool}`, tool, "rel=nofollow"));
    return [
      [`/wiki/${name}`, page(name, { head, nav: tools.join("") })],
      [`/w?sivu=${name}&do=muokkaus`, `${NOINDEX}<form><textarea>${prose(name).join("\n")}</textarea></form>`],
      [`/w?sivu=${name}&do=versiot`, `${NOINDEX}<title>${name}</title><p>One version of ${name}</p>`],
    ];
  });
  return { "/": page("home", { head, main: links(...ARTICLES) }), ...Object.fromEntries(articles), ...over };
}

const toolsAmong = (requests: string[]): string[] => requests.filter((path) => path.startsWith("/w?"));

onEachStore((start) => {
  test("tools are kept out of the mirror, search and changes, and soon get no more requests", async () => {
    const site = await startSite(wiki());
    const crawler = await start({ seeds: [site.url()] });
    await crawler.crawl();
    const visited = toolsAmong(site.takePages());
    expect(visited.length).toBeLessThan(40);
    expect(await mirrorOf(crawler)).toEqual(["/", ...ARTICLES].sort());
    expect(await changeLines(crawler)).toHaveLength(61);
    expect((await crawler.search('"chronicle of nba"')).map(({ url }) => url)).toEqual([site.url("/wiki/nba")]);

    expect(await mirrorOf(crawler, { allPages: true })).toHaveLength(61 + visited.length);
    expect(await mirrorOf(crawler)).toHaveLength(61);
    expect(await changeLines(crawler, { allPages: true })).toHaveLength(61 + visited.length);
    expect(await crawler.search('"chronicle of nba"', { allPages: true })).toHaveLength(2);
    const records = await crawler.records(site);
    expect(new Set(visited.map((path) => records[path]?.role))).toEqual(new Set(["tool"]));
    const skipped = NAMES.map((name) => `/w?sivu=${name}&do=versiot`).find((path) => !visited.includes(path)) ?? "";
    expect(await crawler.why(site.url(skipped))).toMatchObject({ reason: "tool", rule: "/w?do=versiot&sivu=~" });

    crawler.clock.skip(DAY);
    await crawler.crawl();
    expect(toolsAmong(site.takePages()).length).toBeLessThan(16);

    await crawler.crawl({ treatAsContent: "/w?*versiot" });
    expect([await mirrorOf(crawler), await crawler.verify()]).toEqual([expect.objectContaining({ length: 121 }), []]);
  });

  test("a family that turns out to lead to content is opened again, and its leader is revisited", async () => {
    const leader = "/w?sivu=nce&do=versiot";
    const site = await startSite(wiki({ [leader]: NOINDEX + links("/lost/1"), "/lost/1": page("lost") }));
    const crawler = await start({ seeds: [site.url()] });
    await crawler.crawl();
    expect(site.takePages().filter((path) => path.endsWith("versiot")).length).toBeGreaterThan(20);
    site.serve({ [leader]: NOINDEX + links("/lost/1", "/lost/2"), "/lost/2": page("found") });
    await changeLines(crawler, { cursor: "test" });
    crawler.clock.skip(DAY);
    await crawler.crawl();
    expect(await changeLines(crawler, { cursor: "test" })).toEqual(["added /lost/2"]);
  });

  test("a copy follows its original, and takes its place when that goes or moves on", async () => {
    const serve = (text: string, copy = text) =>
      site.serve({
        "/a": page("auk", { main: text }),
        "/a?view=plain": page("auk", { main: `${copy}<p>Back</p>`, head: canonical("/a") }),
      });
    const site = await startSite({
      "/": links("/a?view=plain", "/list", "/v1/b", "/v2/b"),
      "/list": links("/a"),
      "/v1/b": page("bittern"),
      "/v2/b": page("bittern"),
    });
    serve("");
    const crawler = await start({ seeds: [site.url()], perHost: 1 });
    const nextDay = async (): Promise<string[]> => {
      await crawler.crawl();
      crawler.clock.skip(DAY);
      return changeLines(crawler, { cursor: "test" });
    };
    // The copy is visited in one run, and its original in the next.
    await crawler.crawl({ maxPages: 3 });
    await nextDay();
    expect(await crawler.records(site)).toMatchObject({
      "/a?view=plain": { role: "copy", copyOf: site.url("/a") },
      "/v2/b": { role: "copy", copyOf: site.url("/v1/b") },
    });
    expect(await mirrorOf(crawler)).toEqual(["/", "/a", "/list", "/v1/b"]);

    serve("<p>It has been seen again.</p>");
    expect(await nextDay()).toEqual(["changed /a"]);
    serve("<p>Only the original has this.</p>", "<p>It has been seen again.</p>");
    site.serve({ "/v1/b": { status: 410 } });
    expect(await nextDay()).toEqual(["added /a?view=plain", "added /v2/b", "changed /a", "gone /v1/b"]);
    expect([await mirrorOf(crawler), await nextDay()]).toEqual([["/", "/a", "/a?view=plain", "/list", "/v2/b"], []]);
  });
});

test("a staging site that says noindex throughout keeps its articles", async () => {
  const site = await startSite(
    wiki(
      {
        "/wiki/nba": page("nba", { head: NOINDEX, main: links("/wiki/nba/history") }),
        "/wiki/nba/history": page("past", { head: NOINDEX }),
      },
      NOINDEX,
    ),
  );
  const crawler = await startCrawler({ seeds: [site.url()] });
  await crawler.crawl();
  expect(await mirrorOf(crawler)).toEqual(["/", ...ARTICLES, "/wiki/nba/history"].sort());
});

test("one page without noindex does not make tools of a staging site's lists and articles", async () => {
  const site = await startSite({
    "/": page("home", { head: NOINDEX, main: links("/imprint", "/list") }),
    "/imprint": page("imprint"),
    "/list": NOINDEX + links(...ARTICLES),
    "*": ({ url }) => `${NOINDEX}<p>A short note on ${url}</p>`,
  });
  const crawler = await startCrawler({ seeds: [site.url()], perHost: 1 });
  await crawler.crawl();
  expect(await mirrorOf(crawler)).toHaveLength(63);
});

test("a wordy form for moving a page is a tool, and a hidden chapter under a page is not", async () => {
  const names = NAMES.slice(0, 4);
  const hidden = names.map((name) => `/wiki/${name}/install`);
  const site = await startSite({
    "/": page("home", { main: links(...names.map((name) => `/wiki/${name}`)) }),
    ...Object.fromEntries(
      names.flatMap((name) => [
        [`/wiki/${name}`, page(name, { nav: links(`/wiki/Do:MovePage/${name}`, `/wiki/${name}/install`) })],
        [`/wiki/Do:MovePage/${name}`, page(`moving ${name}`, { head: NOINDEX })],
        [`/wiki/${name}/install`, page(`installing ${name}`, { head: NOINDEX })],
      ]),
    ),
  });
  const crawler = await startCrawler({ seeds: [site.url()], perHost: 1 });
  await crawler.crawl();
  expect(await mirrorOf(crawler)).toEqual(["/", ...ARTICLES.slice(0, 4), ...hidden].sort());
});

test("a tool's list of links is a tool too, with a few words above it on a site that is noindex throughout", async () => {
  const branch = (name: string): string => `/w?branch=${name}`;
  const articles = ARTICLES.slice(0, 12);
  const list = (name: string): string =>
    `${NOINDEX}<p>${prose(name, 1).join("")}</p>${articles.map((path) => a(path, `The article ${path}`)).join("")}`;
  const site = await startSite({
    "/": page("home", { head: NOINDEX, nav: a("/w?do=index", "Index", "rel=nofollow") }),
    "/w?do=index": NOINDEX + ["auks", "terns"].map((name) => a(branch(name), name, "rel=nofollow")).join(""),
    [branch("auks")]: list("auks"),
    [branch("terns")]: list("terns"),
    "*": ({ url = "" }) => page(url, { head: NOINDEX }),
  });
  const crawler = await startCrawler({ seeds: [site.url()], perHost: 1 });
  await crawler.crawl();
  expect(await mirrorOf(crawler)).toEqual(["/", ...articles].sort());
});

test("what a copy adds to its original is watched", async () => {
  const variant = (status: string): string => page("shirt", { head: canonical("/shirt"), main: `<p>${status}</p>` });
  const site = await startSite({
    "/": links("/shirt", "/shirt?red"),
    "/shirt": page("shirt"),
    "/shirt?red": variant("In stock"),
  });
  const crawler = await startCrawler({ seeds: [site.url()], recrawlAfter: 0 });
  await crawler.crawl();
  await changeLines(crawler, { cursor: "test" });
  site.serve({ "/shirt?red": variant("Sold out") });
  await crawler.crawl();
  expect(await changeLines(crawler, { cursor: "test" })).toEqual(["changed /shirt?red"]);
});

test.each<[string, Routes]>([
  [
    "a picture of its own",
    {
      "/a": page("comic", { main: "<img src=/1.png>" }),
      "/b": page("comic", { main: "<img src=/2.png>", head: canonical("/a") }),
    },
  ],
  [
    "a wrong canonical",
    { "/a": page("auk", { head: canonical("/") }), "/b": page("bittern", { head: canonical("/") }) },
  ],
  [
    "a variant with its own price",
    { "/a": page("lamp", { main: "<p>£10</p>" }), "/b": page("lamp", { main: "<p>£12</p>", head: canonical("/a") }) },
  ],
  [
    "a variant that is sold out",
    {
      "/a": page("lamp", { main: "<p>In stock</p>" }),
      "/b": page("lamp", { main: "<p>Sold out</p>", head: canonical("/a") }),
    },
  ],
  [
    "one sign of a tool",
    { "/a": page("auk", { head: NOINDEX }), "/b": page("bittern", { main: "<form><textarea></textarea></form>" }) },
  ],
])("%s leaves a page content", async (_, routes) => {
  const site = await startSite({ "/": page("home", { main: links("/a", "/b") }), ...routes });
  const crawler = await startCrawler({ seeds: [site.url()] });
  await crawler.crawl();
  expect(await mirrorOf(crawler)).toEqual(["/", "/a", "/b"]);
});

test("articles that only stale links to an edit form lead to are all found", async () => {
  const red = (name: string): string => `/w?title=${name}&action=edit&redlink=1`;
  const routes = NAMES.flatMap((name, n) => [
    [`/wiki/${name}`, page(name, { nav: a(red(`Talk:${name}`)), main: a(red(NAMES[n + 1] ?? name)) })],
    [red(name), redirect(`/wiki/${name}`)],
  ]);
  const site = await startSite({ ...Object.fromEntries(routes), "/w": `${NOINDEX}<form><textarea></textarea></form>` });
  const crawler = await startCrawler({ seeds: [site.url("/wiki/nba")] });
  await crawler.crawl();
  expect(await mirrorOf(crawler)).toEqual([...ARTICLES].sort());
  expect(site.pageRequests.filter((path) => path.includes("Talk:")).length).toBeLessThan(15);
});

test("the short pages of an old shop and the further pages of its lists are all visited", async () => {
  const item = (n: number): string => `/index.php?action=item&cat=1&id=${n}`;
  const list = (n: number): string => `/index.php?cat=1&page=${n}`;
  const site = await startSite({
    "/": links(list(0)),
    "/index.php": ({ url }) => {
      const query = new URL(url ?? "", "http://a").searchParams;
      const n = Number(query.get("page") ?? query.get("id"));
      if (query.has("id"))
        return `<title>${wordOf(n)}</title><p>A ${wordOf(n)} lamp</p><form><button>Buy</button></form>`;
      return NOINDEX + links(item(2 * n), item(2 * n + 1), list(Math.min(n + 1, 29)));
    },
  });
  const crawler = await startCrawler({ seeds: [site.url()] });
  await crawler.crawl();
  expect(await mirrorOf(crawler)).toHaveLength(1 + 30 + 60);
});

test("a page that turns into a tool is not gone, and a hook is not run for tools alone", async () => {
  const site = await startSite({
    "/": links("/a?x=1", "/login"),
    "/a?x=1": page("auk"),
    "/login": `<title>Sign in</title>${SIGN_IN_FORM}`,
  });
  const crawler = await startCrawler({ seeds: [site.url()] });
  await crawler.crawl();
  expect((await crawler.records(site))["/login"]).toMatchObject({ state: "ok", role: "tool" });
  await changeLines(crawler, { cursor: "test" });
  const editor = (text: string) =>
    `${NOINDEX}<title>auk</title><form><textarea>${prose("auk").join("\n")}${text}</textarea></form>`;
  site.serve({ "/a?x=1": editor("") });
  await crawler.crawl({ recrawlAfter: 0 });
  expect([await changeLines(crawler, { cursor: "test" }), await mirrorOf(crawler)]).toEqual([
    ["changed /a?x=1"],
    ["/"],
  ]);

  site.serve({ "/a?x=1": editor("More") });
  expect(await crawler.crawl({ onChange: "touch told" })).toMatchObject({ changed: 1 });
  expect(existsSync(join(crawler.cwd, "told"))).toBe(false);
  site.serve({ "/a?x=1": editor("Still more") });
  await crawler.crawl({ onChange: "touch told", allPages: true });
  expect(existsSync(join(crawler.cwd, "told"))).toBe(true);
});

test("a revision under a hash is a copy of the page that it shows", async () => {
  const revision = `<title>Update</title><p>Page ${a("/wiki?name=auk", "auk")} by ann at 10:31</p>${prose("auk")
    .map((line) => `<p>${line}</p>`)
    .join("")}`;
  const site = await startSite({
    "/": links("/info/5f3a9c01de", "/info/0b1c2d3e4f"),
    "/info/5f3a9c01de": revision,
    "/info/0b1c2d3e4f": page("lamp"),
    "/wiki": page("auk"),
  });
  const crawler = await startCrawler({ seeds: [site.url()] });
  await crawler.crawl();
  expect(await mirrorOf(crawler)).toEqual(["/", "/info/0b1c2d3e4f", "/wiki?name=auk"]);
});

test.each([
  ["/pixel.php?id=start&1767000000", "/pixel.php?id=start&1767000001", true],
  ["/pixel.gif?t=1767000000123&v=2", "/pixel.gif?t=1767000000456&v=2", true],
  ["/photo.php?id=1767000000", "/photo.php?id=1767000001", false],
])("a page with %s repeats one with %s: %s", (one, other, isCopy) => {
  const showing = (picture) => ({
    title: "Start",
    text: ["Hello"],
    main: ["Hello"],
    fields: null,
    pictures: [picture],
  });
  expect(repeats(showing(one), showing(other), "canonical")).toBe(isCopy);
});
