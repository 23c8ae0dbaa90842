// One visit, over real sockets, with no frontier and no commit.
import { expect, onTestFinished, test } from "vitest";
import { PdfExtractor } from "../../../src/crawl/extract/pdf.js";
import { ExtractPool } from "../../../src/crawl/extract/pool.js";
import type { FetchItem } from "../../../src/crawl/fetch-item.js";
import { Access } from "../../../src/crawl/visit/access/access.js";
import { Session } from "../../../src/crawl/visit/access/session.js";
import { Downloader } from "../../../src/crawl/visit/downloader.js";
import { Quarantine } from "../../../src/crawl/visit/quarantine.js";
import { visit } from "../../../src/crawl/visit/visit.js";
import { Browser } from "../../../src/fetch/browser/browser.js";
import { CookieJar } from "../../../src/fetch/cookies.js";
import { createHttpFetcher } from "../../../src/fetch/http/http-fetcher.js";
import { SiteMemory } from "../../../src/policy/site-memory.js";
import { links, redirect } from "../../support/crawl.js";
import { type Route, startSite } from "../../support/site.js";
import { beginRun } from "./parts.js";

const PAGE = {
  role: "page",
  id: 1,
  originId: 1,
  depth: 1,
  hops: 0,
  seedId: null,
  marks: 0,
  finder: null,
  previous: null,
};
const SITEMAP = { role: "sitemap", id: 2, originId: 1, source: "sitemap", nesting: 0, etag: null, lastModified: null };
const CHECK = { role: "check", id: 3, kind: "asset", depth: 1, hops: 0 };
const ROBOTS = { role: "robots" };

async function startVisits(route: Route) {
  const site = await startSite({ "/it": route });
  const { store, clock, active, stopwatch } = await beginRun([site.url()]);
  const fetcher = createHttpFetcher({ env: {} });
  const pool = new ExtractPool(0, () => undefined);
  onTestFinished(() => Promise.all([fetcher.close(), pool.close()]).then(() => undefined));
  const downloader = new Downloader({
    fetcher,
    active,
    clock,
    stopwatch,
    holdsLeases: () => true,
    backlog: () => null,
  });
  const events: string[] = [];
  const nobody = { cookiesByDomain: new Map(), login: null, needsCookies: false, refreshCookies: null };
  const session = new Session(nobody, active.rules.settings, clock);
  const parts = {
    session,
    access: new Access({
      active,
      downloader,
      session,
      pages: store.pages,
      stopped: new AbortController().signal,
      aside: () => Promise.reject(new Error("no further request is due")),
    }),
    active,
    clock,
    stopwatch,
    pool,
    downloader,
    pages: store.pages,
    onPage: null,
    browser: new Browser(),
    pdfs: new PdfExtractor(stopwatch),
    quarantine: new Quarantine(clock, stopwatch),
    stopped: new AbortController().signal,
    onAnswer: () => void events.push("answered"),
  };
  const url = site.url("/it");
  const hostSeeds = (await active.rules.hostSeedsFor([url]))(url);
  const origin = {
    id: 1,
    url: site.origin,
    domain: site.hostname,
    hostSeeds,
    robotsRules: null,
    isKnownPublic: false,
    limits: { ...active.rules.settings, timeoutMs: 1000 },
    cookies: new CookieJar(null, [], clock.now),
    memory: new SiteMemory(null, []),
  };
  const turn = { sent: () => events.push("sent"), received: () => undefined };
  const item = { origin, url, hostSeeds, hops: 0, sawMissing: false, finalResult: null, turn };
  const go = (claim: object, over: Partial<FetchItem> = {}) =>
    visit({ ...item, claim: { url, owner: url, ...claim } as never, ...over }, parts);
  return { site, clock, downloader, events, go };
}

const done = (result: object) => ({ kind: "done", results: [result] });
const ending = (path: string) => expect.stringMatching(new RegExp(`${path}$`));
const URLSET = "<urlset><url><loc>http://a.test/listed</loc></url></urlset>";

// biome-ignore format: a table
test.each([
  ["a page", PAGE, links("/next"), done({ kind: "page", status: 200, found: { links: [ending("/next")] }, plan: { crawled: { state: "ok" } } })],
  ["a page that redirects", PAGE, redirect("/new", 301), done({ plan: { crawled: { redirectTo: ending("/new") } } })],
  ["a page that was never there", PAGE, { status: 404 }, done({ kind: "page", status: 404 })],
  ["a page that gives 503", PAGE, { status: 503, headers: { "retry-after": "7" } }, { kind: "failed", download: { retryAfterMs: 7000 } }],
  ["a seed that is a sitemap", { ...PAGE, seedId: 1 }, URLSET, done({ kind: "sitemap", entries: [{ url: "http://a.test/listed" }] })],
  ["a sitemap", SITEMAP, URLSET, done({ kind: "sitemap", read: { status: { entries: 1 } } })],
  ["a sitemap that redirects", SITEMAP, redirect("/map.xml"), { kind: "redirected", url: ending("/map.xml") }],
  ["a check", CHECK, { status: 410 }, done({ kind: "check", status: 410 })],
  ["robots.txt", ROBOTS, "User-agent: *", { kind: "robots-read", robots: { state: "found" } }],
  ["no robots.txt", ROBOTS, { status: 404 }, { kind: "robots-read", robots: { state: "none" } }],
  ["robots.txt that gives 500", ROBOTS, { status: 500 }, { kind: "origin-down" }],
  ["robots.txt that redirects", ROBOTS, redirect("http://a.test/r"), { kind: "redirected", url: "http://a.test/r" }],
])("%s takes one request", async (_name, claim, route, end) => {
  const { site, go } = await startVisits(route);
  expect(await go(claim)).toMatchObject(end);
  expect(site.pageRequests).toEqual(["/it"]);
});

test("only an answer that stands is announced, after its request was sent", async () => {
  const { go, events } = await startVisits((_request, _response, nth) => (nth === 1 ? { status: 500 } : "Fine"));
  await go(PAGE);
  await go(PAGE);
  expect(events).toEqual(["sent", "sent", "answered"]);
});

test("a failure that has had its tries is recorded with no request", async () => {
  const { site, go } = await startVisits("Never asked for");
  const finalResult = { kind: "failure", code: "timeout", message: "no answer" } as const;
  expect(await go(PAGE, { finalResult, turn: null })).toMatchObject(
    done({ plan: { crawled: { state: "failed", errorKind: "timeout" } } }),
  );
  expect(site.requests).toEqual([]);
});

test("a page that had content takes a second 404, and then waits for other pages of its site", async () => {
  const { go } = await startVisits((_request, _response, nth) => (nth === 1 ? "Here" : { status: 404 }));
  const { results } = (await go(PAGE)) as never as { results: [{ plan: { crawled: object } }] };
  const known = { ...PAGE, previous: { ...results[0].plan.crawled, laps: 0 } };
  expect(await go(known)).toEqual({ kind: "missing-once" });
  expect(await go(known, { sawMissing: true })).toMatchObject({ kind: "held", page: { standIn: "404" } });
});

test.each([
  ["its deadline", "expire", { kind: "failed", download: { result: { code: "timeout" } } }],
  ["the end of the run", "close", { kind: "stopped" }],
] as const)("a request that hangs ends at %s", async (_name, method, end) => {
  const { site, clock, downloader, go } = await startVisits(() => undefined);
  const visiting = go(PAGE);
  await expect.poll(() => site.requests).toHaveLength(1);
  clock.advance(1000);
  downloader[method]();
  expect(await visiting).toMatchObject(end);
});
