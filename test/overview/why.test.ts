import { describe, expect, test } from "vitest";
import type { CrawlOptions, Why } from "../../src/index.js";
import { Cli, FAST } from "../support/cli.js";
import { HOUR, links, redirect, startCrawler, type TestCrawler, type TestOptions } from "../support/crawl.js";
import { type Routes, type Site, startSite } from "../support/site.js";

const ROBOTS = { "/robots.txt": { headers: { "content-type": "text/plain" }, body: "User-agent: *\nDisallow: /no" } };
const NOFOLLOW = '<meta name="robots" content="nofollow">';

async function crawled(routes: Routes, options: TestOptions = {}, run: CrawlOptions = {}) {
  const site = await startSite({ ...ROBOTS, "*": ({ url }) => `<p>This is ${url}</p>`, ...routes });
  const first = await startCrawler({ seeds: [site.url()], ...options });
  await first.crawl(run);
  // Settings that a crawler was opened with would outrank those that the advice changes.
  return { site, crawler: await first.another({ minFree: 0 }) };
}

type Step = (crawler: TestCrawler, why: Why, match: string[]) => Promise<unknown>;
const set =
  (key: string): Step =>
  (crawler, _why, [, value = "true"]) =>
    crawler.config.set(key, value);
const setPattern =
  (key: string): Step =>
  (crawler, { url }) =>
    crawler.config.set(key, `${url}$`);

/** Each piece of advice, and what a person does on reading it. */
const STEPS: Record<string, [RegExp, Step]> = {
  seed: [/give it as a seed|needs a seed/, (crawler, { url }) => crawler.seeds.add([url])],
  robots: [/Only --ignore-robots/, set("ignore-robots")],
  depth: [/give --max-depth (\d+)/, set("max-depth")],
  nofollow: [/give --ignore-nofollow/, set("ignore-nofollow")],
  private: [/give --allow-private/, set("allow-private")],
  content: [/give --treat-as-content/, setPattern("treat-as-content")],
  include: [/config set include/, setPattern("include")],
  requeue: [/crawlite requeue/, (crawler, { url }) => crawler.requeue({ pattern: `${url}$` })],
  exclude: [
    /take (.*) out of the setting exclude/,
    async (crawler, _why, [, patterns = ""]) => {
      for (const pattern of patterns.split(" and ")) await crawler.config.unset("exclude", pattern);
    },
  ],
};

interface Case {
  site: Site;
  crawler: TestCrawler;
  path: string;
}

const at = async (path: string, ...setup: Parameters<typeof crawled>): Promise<Case> => ({
  ...(await crawled(...setup)),
  path,
});

async function elsewhere(options: TestOptions, isLinked = true): Promise<Case> {
  const site = await startSite({ "/x": "far" });
  return {
    site,
    path: "/x",
    crawler: (await crawled({ "/": isLinked ? links(site.url("/x")) : "" }, options)).crawler,
  };
}

async function forgotten(path: string, pattern: string, ...setup: Parameters<typeof crawled>): Promise<Case> {
  const found = await at(path, ...setup);
  await found.crawler.forget(pattern);
  expect((await found.crawler.why(found.site.url(path))).explanation).toContain("It was forgotten");
  return found;
}

async function firstSkipped(reason: string, routes: Routes): Promise<Case> {
  const { site, crawler } = await crawled(routes);
  const [row] = await crawler.urls({ reason });
  return { site, crawler, path: row?.url.slice(site.origin.length) ?? "" };
}

const NAMES = Array.from({ length: 40 }, (_, n) => `page${n}`);
const WIKI: Routes = {
  "/": links(...NAMES.map((name) => `/w?id=${name}`)),
  "/w": ({ url = "" }) =>
    url.includes("do=")
      ? '<meta name="robots" content="noindex"><form><textarea>text</textarea></form>'
      : `<p>All about ${url}</p><a rel="nofollow" href="${url}&do=edit">Edit</a>`,
};
const CALENDAR: Routes = {
  "/": links("/days?day=1"),
  "/days": ({ url = "" }) => `<p>No events.</p><a href="?day=${Number(url.split("=")[1]) + 1}">Next</a>`,
};

/** The ways are alternatives, and the steps of one, joined by "+", are all needed. */
// biome-ignore format: a line for each case
const CASES: [name: string, reason: string | null, ways: string[], start: () => Promise<Case>][] = [
  ["unknown", null, ["seed"], () => at("/x", {})],
  ["unknown and forbidden", null, ["seed+robots"], () => at("/no/x", {})],
  ["unknown and excluded", null, ["seed"], () => at("/x", {}, { exclude: "/x" })],
  ["unknown and an action", null, ["seed"], () => at("/logout", {})],
  ["unknown and out of scope", null, ["seed"], () => elsewhere({}, false)],
  ["out of scope", "out-of-scope", ["seed"], () => elsewhere({})],
  ["private", "private-address", ["seed", "private"], () => elsewhere({ scope: "any" })],
  ["forbidden", "robots", ["robots"], () => at("/no", { "/": links("/no") })],
  ["excluded twice", "excluded", ["seed", "exclude"], () => at("/xy", { "/": links("/xy") }, { exclude: ["/x", "/*y"] })],
  ["excluded and forbidden", "excluded", ["robots+exclude"], () => at("/no", { "/": links("/no") }, { exclude: "/n" })],
  ["excluded and too deep", "excluded", ["seed"], () => at("/x", { "/": links("/a"), "/a": links("/x") }, { exclude: "/x", maxDepth: 1 })],
  ["not included", "excluded", ["seed", "include"], () => at("/x", { "/": links("/x") }, { include: "/a" })],
  ["too deep", "too-deep", ["seed", "depth"], () => at("/x", { "/": links("/a"), "/a": links("/x") }, { maxDepth: 1 })],
  ["an action", "action", ["seed", "content"], () => at("/logout", { "/": links("/logout") })],
  ["held by nofollow", "nofollow", ["seed", "nofollow"], () => at("/x", { "/": links("/a"), "/a": NOFOLLOW + links("/x") })],
  ["refused", "refused", ["seed"], () => at("/x", { "/": links("/x") }, {}, { follow: () => false })],
  ["a trap", "trap", ["seed", "requeue"], () => firstSkipped("trap", CALENDAR)],
  ["a tool", "tool", ["seed", "content"], () => firstSkipped("tool", WIKI)],
  ["forgotten", "excluded", ["exclude"], () => forgotten("/x", "/x", { "/": links("/x") })],
  ["a forgotten seed", "excluded", ["exclude"], () => forgotten("/", "/$", {})],
  ["forgotten and an action", "excluded", ["seed"], () => forgotten("/logout", "/logout", { "/": links("/logout") })],
];

describe.each(CASES)("the advice for a URL that is %s", (_name, reason, ways, start) => {
  test.each(ways)("works: %s", async (way) => {
    const { site, crawler, path } = await start();
    const why = await crawler.why(site.url(path));
    expect(why).toMatchObject({ stage: reason ? "skipped" : "unknown", reason });
    const advised = Object.entries(STEPS).filter(([, [words]]) => words.test(why.explanation));
    expect(advised.map(([name]) => name)).toEqual(ways.flatMap((each) => each.split("+")));
    for (const [name, [words, step]] of advised)
      if (way.split("+").includes(name)) await step(crawler, why, words.exec(why.explanation) ?? []);
    site.takePages();
    await crawler.crawl();
    expect(site.takePages()).toContain(path);
    expect(await crawler.why(site.url(path))).toMatchObject({ stage: "crawled" });
  });
});

test("robots.txt is named for a URL that is unknown or queued, unless it is ignored", async () => {
  const { site, crawler } = await crawled({});
  const url = site.url("/no/x");
  const forbidden = { rule: "Disallow: /no", explanation: expect.stringContaining("robots.txt forbids it") };
  expect(await crawler.why(url)).toMatchObject({ stage: "unknown", ...forbidden });
  expect((await (await crawler.another({ ignoreRobots: true })).why(url)).explanation).not.toContain("robots");
  await crawler.seeds.add([url]);
  expect(await crawler.why(url)).toMatchObject({ stage: "queued", isSeed: true, ...forbidden });
});

test("no seed is advised for a URL that is too long to be one", async () => {
  const long = `/${"a".repeat(8200)}`;
  const { site, crawler } = await crawled({ "/": links(long) });
  for (const url of [site.url(long), site.url(`${long}b`)]) {
    expect((await crawler.why(url)).explanation).toMatch(/more than 8,192 characters.*Not even a seed/);
    await expect(crawler.seeds.add([url])).rejects.toThrow("longer than");
  }
});

test("a skip that the settings no longer call for is not blamed on them", async () => {
  const { site, crawler } = await crawled({ "/": links("/no", "/a"), "/a": links("/x") }, { maxDepth: 1 });
  const lenient = await crawler.another({ maxDepth: 5, ignoreRobots: true });
  for (const path of ["/no", "/x"])
    expect((await lenient.why(site.url(path))).explanation).toContain("the next run will let it in");
});

test("an unknown URL on a site that is down is told so", async () => {
  const { site, crawler } = await crawled({}, { speed: 200 });
  await site.stop();
  await crawler.crawl({ recrawlAfter: 0 });
  expect((await crawler.why(site.url("/x"))).explanation).toContain("did not answer");
});

test("a site that asks for a pause is not said to be silent", async () => {
  const { site, crawler } = await crawled({ "/robots.txt": { status: 429, headers: { "retry-after": "7200" } } });
  expect((await crawler.why(site.url("/x"))).explanation).toMatch(/could not be crawled .*asked us to wait/);
});

test("times are counted from now, and given exactly beside the explanation", async () => {
  const { site, crawler } = await crawled({}, { recrawlAfter: "26h" });
  const lastVisitAt = (await crawler.records(site))["/"]?.lastCrawledAt;
  crawler.clock.skip(3 * HOUR);
  expect(await crawler.why(site.url())).toMatchObject({
    isSeed: true,
    lastVisitAt,
    explanation:
      "It is a seed. Its last visit, 3 hours ago, gave 200. It is due again in 21 hours (--recrawl-after 1d2h).",
  });
  const explainedWith = async (recrawlAfter: string) =>
    (await (await crawler.another({ recrawlAfter })).why(site.url())).explanation;
  expect(await explainedWith("0")).toContain("It is due now (--recrawl-after 0).");
  expect(await explainedWith("never")).toContain("It is never due again");
});

test("the target of a seed's redirect and the cause of a failure are named", async () => {
  const { site, crawler } = await crawled({ "/": redirect("/home"), "/home": links("/bad"), "/bad": { status: 400 } });
  expect(await crawler.why(site.url("/home"))).toMatchObject({
    isSeed: false,
    explanation: expect.stringContaining(`The seed ${site.url()} redirects to it.`),
  });
  expect((await crawler.why(site.url("/bad"))).explanation).toContain(
    "because the site answered with an error (HTTP 400",
  );
});

test("a URL may be pasted with what was around it", async () => {
  const { site, crawler } = await crawled({ "/": links("/café") });
  const url = site.url("/café");
  for (const typed of [` ${url} `, `${url}\u00a0`, `<${url}#top>`, `\n"${url}"`, `${site.host}/café#top`])
    expect(await crawler.why(typed), typed).toMatchObject({ url: site.url("/caf%C3%A9"), stage: "crawled" });
});

test("an unknown URL that is pasted without its scheme takes that of its site", async () => {
  const { site, crawler } = await crawled({});
  expect(await crawler.why(`${site.host}/no/x`)).toMatchObject({ url: site.url("/no/x"), rule: "Disallow: /no" });
  expect((await crawler.why("elsewhere.test/x")).url).toBe("https://elsewhere.test/x");
});

test("the command prints the exact times", async () => {
  const site = await startSite({ "/": "home" });
  const cli = new Cli();
  await cli.ok("crawl", site.url(), FAST);
  const { lastVisitAt, nextDueAt } = await cli.json<Why>("why", site.url());
  expect(await cli.ok("why", site.url())).toMatch(new RegExp(`Last visit +${lastVisitAt}\nNext due +${nextDueAt}`));
});
