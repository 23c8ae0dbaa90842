import { expect, test } from "vitest";
import { links, paths, redirect, startCrawler } from "../support/crawl.js";
import { all, crawledSite } from "../support/history.js";
import { type Route, type Routes, startSite } from "../support/site.js";
import { a, page, SIGN_IN_FORM } from "./support.js";

const PAGES = paths(20);
const GOOD: Routes = Object.fromEntries(PAGES.map((path) => [path, page(path)]));
const CHALLENGE = { status: 403, headers: { "cf-mitigated": "challenge" } };
const everywhere = (route: Route, pages = ["/", ...PAGES]): Routes =>
  Object.fromEntries(pages.map((path) => [path, route]));

/** The last column is what becomes of it once it has lasted. */
// biome-ignore format: a table
const WALLS: [string, Route, string, string | null][] = [
  ["a challenge by its header", CHALLENGE, "blocked", null],
  ["a challenge as 503", { status: 503, body: "<script>window._cf_chl_opt={}</script>" }, "blocked", null],
  ["a challenge as 200", '<title>Un instant…</title><script src="/c.js"></script>', "blocked", null],
  ["a sign-in page", `<title>Kirjaudu</title>${SIGN_IN_FORM}`, "sign-in", null],
  ["a sign-in page with no word that we know", `<title>Ingia</title>${SIGN_IN_FORM}`, "sign-in", null],
  ["a sign-in page that asks for the name first", "<title>Sign in to Quay</title><form><input type=email></form>", "sign-in", null],
  ["a script that sends us to sign in", '<script>location.href = "/login"</script>', "sign-in", null],
  ["a demand to sign in", `<h1>Login required</h1><p>Please ${a("/login", "log in")}.</p>`, "sign-in", null],
  ["a redirect to sign in", redirect("/login?next=/p1"), "sign-in", null],
  ["a 401", { status: 401 }, "sign-in", null],
  ["a parked domain", "<h1>This domain is for sale!</h1>", "placeholder", null],
  ["an error", "<h1>Fehler beim Aufbau einer Datenbankverbindung</h1>", "placeholder", null],
  ["an error as JSON", { headers: { "content-type": "application/json", "content-length": 16 }, body: '{"error":"down"}' }, "placeholder", null],
  ["a 202", { status: 202, body: "Accepted" }, "placeholder", null],
  ["a 204", { status: 204 }, "placeholder", null],
  ["an empty answer", "", "placeholder", "changed"],
  ["a notice", "<title>We are down for maintenance</title><p>Back at six.</p>", "placeholder", "changed"],
  ["a bare line in a language that we do not know", "<p>Hups, jokin meni vikaan.</p>", "placeholder", "changed"],
  ["plain text", { headers: { "content-type": "text/plain" }, body: "Oh dear" }, "placeholder", "changed"],
  ["a 200 that says not found", "<title>Quay</title><h1>404: Page not found</h1>", "placeholder", "gone"],
];

test.each(WALLS)("%s replaces nothing", async (_, wall, cause, inTime) => {
  const { site, crawler, nextDay } = await crawledSite(["/p0", "/p1"], GOOD);
  site.serve({ "/p1": wall });
  expect(await nextDay()).toMatchObject({
    news: [],
    summary: { failed: 1, stoppedBy: "done", notes: [expect.stringContaining("/p1")] },
  });
  const first = (await crawler.records(site))["/p1"];
  expect(first).toMatchObject({
    state: "failed",
    cause,
    title: "/p1",
    role: "content",
    failingSince: first?.lastCrawledAt,
  });
  await nextDay();
  expect(await all(crawler.report("errors"))).toMatchObject([{ cause, failingSince: first?.failingSince }]);

  site.serve(GOOD);
  expect((await nextDay()).news).toEqual([]);
  expect((await crawler.records(site))["/p1"]).toMatchObject({ state: "ok", cause: null, failingSince: null });
  site.serve({ "/p1": wall });
  await nextDay();
  expect((await nextDay({}, 30)).news).toEqual(inTime ? [`${inTime} /p1`] : []);
});

test.each([
  ["a captcha widget", page("contact", { main: '<form><div class="g-recaptcha"></div>Verify you are human</form>' })],
  [
    "a vendor's script",
    page("shop", {
      head: '<script src="/cdn-cgi/challenge-platform/main.js"></script><script src="/_Incapsula_Resource?a"></script>',
    }),
  ],
  ["a login box in a corner", `<title>Lamp</title><p>A brass lamp.</p><aside>Log in ${SIGN_IN_FORM}</aside>`],
  [
    "a hidden login form",
    `<title>A topic</title><form style="display: none"><input type=password></form><div id=app>Hello</div>`,
  ],
  [
    "a short form and a captcha",
    "<h1>Contact</h1><p>Please confirm you are not a robot</p><form><input name=mail></form>",
  ],
  ["a title about a domain", page("What to do when your domain has expired")],
  ["an article about an error", page("Error establishing a database connection")],
  [
    "a short page about being turned away",
    `<nav>${a("/login")}</nav><h1>Permission denied</h1><p>It means that you may not.</p>`,
  ],
])("a page with %s is a page", async (_, html) => {
  const site = await startSite({ "/permission-denied": html });
  const crawler = await startCrawler({ seeds: [site.url("/permission-denied")], maxDepth: 0 });
  expect(await crawler.crawl()).toMatchObject({ added: 1, failed: 0 });
});

test("--treat-as-content overrules a wall at once", async () => {
  const site = await startSite({ "/": links("/joke"), "/joke": "<title>Are you a robot?</title><p>A quiz.</p>" });
  const crawler = await startCrawler({ seeds: [site.url()] });
  expect(await crawler.crawl()).toMatchObject({ failed: 1 });
  expect(await crawler.crawl({ treatAsContent: "/joke" })).toMatchObject({ visited: 1, added: 1 });
});

test.each<[string, Routes]>([
  ["404", everywhere({ status: 404 })],
  ["a message with a reference", everywhere(({ url = "" }) => `${a("/")}<p>Hups. Viite k3j9x0qz${url.slice(1)}</p>`)],
  ["another type", everywhere({ headers: { "content-type": "image/png" }, body: "png" })],
  ["404 but for its home page", everywhere({ status: 404 }, PAGES)],
  [
    "one message under each page's own title",
    everywhere(({ url }) => `<title>${url}</title><h1>${url}</h1><p>Hups, jokin meni vikaan.</p>`),
  ],
])("a site that turns to %s for a night has not changed", async (_, routes) => {
  const { site, nextDay } = await crawledSite(PAGES, GOOD);
  const home = await (await fetch(site.url())).text();
  site.serve(routes);
  expect(await nextDay()).toMatchObject({ news: [], summary: { gone: 0 } });
  site.serve({ ...GOOD, "/": home });
  expect((await nextDay()).news).toEqual([]);
});

test("a run of one page asks others before it takes a 404 for the page's own", async () => {
  const { site, nextDay } = await crawledSite(PAGES, GOOD);
  site.serve(everywhere({ status: 404 }));
  expect(await nextDay({ maxPages: 1 })).toMatchObject({ news: [], summary: { failed: 1 } });
  site.serve(GOOD);
  expect((await nextDay({ maxPages: 1 })).news).toEqual(["gone /"]);
});

test("markup that repeats the start of a pattern does not hold up a crawl", async () => {
  const body = `<script>${"_Incapsula_Resource".repeat(26_000)}</script>`;
  const link = `<a href=/a title="${"(".repeat(120_000)}" onclick="${"confirm".repeat(40_000)}"></a>`;
  const site = await startSite({ "/": link, "/a": body });
  const crawler = await startCrawler({ seeds: [site.url()] });
  expect(await crawler.crawl()).toMatchObject({ added: 2 });
}, 10_000);

test("a site that turns to 404 halfway through a run loses no page, and after three days all are gone", async () => {
  const { site, nextDay } = await crawledSite(PAGES, GOOD, { perHost: 1 });
  const home = await (await fetch(site.url())).text();
  site.takePages();
  const untilTheTenth = (good: string) => () => (site.pageRequests.length < 10 ? good : { status: 404 });
  site.serve({
    "/": untilTheTenth(home),
    ...Object.fromEntries(PAGES.map((path) => [path, untilTheTenth(page(path))])),
  });
  expect((await nextDay()).news).toEqual([]);
  await nextDay();
  expect((await nextDay({}, 3)).news).toHaveLength(21);
});

test.each([
  ["first", PAGES.slice(0, 15)],
  ["last", PAGES.slice(5)],
])("most of a site that is deleted, and is visited %s, is gone that night", async (_, deleted) => {
  const { site, nextDay } = await crawledSite(PAGES, GOOD);
  site.serve(everywhere({ status: 404 }, deleted));
  expect((await nextDay()).news).toEqual(deleted.map((path) => `gone ${path}`).sort());
});

test.each<[string, Route]>([
  ["a 404", { status: 404 }],
  ["a page that says so", "<title>Page not found</title>"],
])("a temporary redirect to %s is gone once it has lasted", async (_, target) => {
  const { site, crawler, nextDay } = await crawledSite(["/p0", "/p1"], { ...GOOD, "/sorry": target });
  site.serve({ "/p0": redirect("/sorry"), "/p1": redirect("/") });
  expect([(await nextDay()).news, (await nextDay({}, 3)).news, (await nextDay()).news]).toEqual([[], ["gone /p0"], []]);
  expect((await all(crawler.report("broken"))).map(({ url }) => url)).toContain(site.url("/p0"));
});

test("a host that blocks us is left after a few requests, with a note, and has no broken link", async () => {
  const { site, crawler, nextDay } = await crawledSite(PAGES, GOOD, { delay: "100ms" });
  site.serve(everywhere(CHALLENGE));
  const { summary, news } = await nextDay();
  expect([news, summary.stoppedBy, await all(crawler.report("broken"))]).toEqual([[], "done", []]);
  expect(summary.notes.join("\n")).toMatch(/1 site left for the next run, having blocked the crawl.*Cloudflare/);
  expect(site.takePages().length).toBeLessThan(8);
  const { due, hosts } = await crawler.status();
  expect([due > 12, hosts]).toMatchObject([
    true,
    [{ error: expect.stringMatching(/^blocked/), failingSince: expect.any(String) }],
  ]);

  site.serve({ ...GOOD, "/": page("home") });
  await nextDay();
  expect((await crawler.status()).hosts).toMatchObject([{ error: null, failingSince: null, failed: 0 }]);
});

test("a challenge on one part of a site does not keep us from the rest, and its witness is asked politely", async () => {
  const site = await startSite({ "/": links(...PAGES), ...GOOD, ...everywhere(CHALLENGE, PAGES.slice(0, 8)) });
  const crawler = await startCrawler({ seeds: [site.url()], delay: "40ms" });
  expect(await crawler.crawl()).toMatchObject({ added: 13, failed: 8, queued: 0 });
  const { requests } = site;
  expect(site.pageRequests.filter((path) => path === "/")).toHaveLength(2);
  expect((requests.at(-1)?.at ?? 0) - (requests[0]?.at ?? 0)).toBeGreaterThan(39 * (requests.length - 1));
});
