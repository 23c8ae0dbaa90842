import { expect, test } from "vitest";
import { type UrlOptions, UsageError } from "../../src/index.js";
import { page, robots } from "../sites/support.js";
import { DAY, HOUR, links, paths, redirect, startCrawler, type TestOptions } from "../support/crawl.js";
import { type Routes, startSite } from "../support/site.js";

async function crawled(routes: Routes, more: string[] = [], options: TestOptions = {}) {
  const home = links(...Object.keys(routes), ...more);
  const site = await startSite({ "/": home, "*": ({ url }) => `<p>This is ${url}</p>`, ...routes });
  const crawler = await startCrawler({ seeds: [site.url()], retries: 0, speed: 10, ...options });
  await crawler.crawl();
  const list = async (which: UrlOptions) =>
    (await crawler.urls({ limit: 1000, ...which })).map(({ url }) => url.replace(site.origin, ""));
  return { site, crawler, list };
}

const MIXED: Routes = {
  "/a": page("auk"),
  "/same": page("auk"),
  "/a?do=edit": `${robots("noindex")}<form><textarea>auk</textarea></form>`,
  "/found": redirect("/a"),
  "/moved": redirect("/a", 301),
  "/denied": { status: 403 },
  "/lost": { status: 404 },
  "/huge": "x".repeat(100_000),
  "/garbled": {
    headers: { "content-encoding": "gzip" },
    body: Buffer.from([0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3, 255, 255]),
  },
  "/cut": (request) => void request.socket.destroy(),
};
const mixed = () => crawled(MIXED, ["/tag/x", "/logout", "http://other.test/"], { exclude: "/tag/", maxBody: "50KB" });

test("a filter finds what is typed or pasted", async () => {
  const { site, list } = await crawled({ "/menu": "<title>Crème brûlée</title>" }, ["/café", "/cafe", "/café/x"], {
    dropParam: "ref",
  });
  expect(await list({ part: " CAFÉ " })).toEqual(["/caf%C3%A9", "/caf%C3%A9/x"]);
  expect(await list({ part: site.url("/café?ref=mail#prices") })).toEqual(["/caf%C3%A9"]);
  expect(await list({ part: "CRÈME BRÛLÉE" })).toEqual(["/menu"]);
});

test("each status of the survey lists the pages that it counts", async () => {
  const { crawler, list } = await mixed();
  const statuses = (await crawler.survey()).statuses.filter(({ status }) => status !== "2xx");
  expect(statuses.map(({ status }) => status)).toEqual(expect.arrayContaining([301, 302, 403, 404, null]));
  for (const { status, pages } of statuses) expect(await list({ status: status ?? "none" })).toHaveLength(pages);
  expect([await list({ status: "302" }), await list({ status: 403 })]).toEqual([["/found"], ["/denied"]]);
  expect(await list({ status: 200 })).not.toContain("/a");
  expect(await list({ status: 200, stage: "ok" })).toEqual(await list({ stage: "ok" }));
  expect(await list({ status: "none", stage: "any" })).toEqual(await list({ status: "none" }));
});

test("rows have the role, cause and error of their records, and are listed by them", async () => {
  const { site, crawler, list } = await mixed();
  const records = Object.entries(await crawler.records(site));
  expect(await crawler.urls()).toMatchObject(
    records.map(([, { url, role, cause, error }]) => ({ url, role, cause, error })),
  );
  const named = { role: ["content", "copy", "tool"], cause: ["http", "network", "limit"] };
  for (const field of ["role", "cause"] as const) {
    for (const value of named[field]) {
      const expected = records.filter(([, record]) => record[field] === value).map(([path]) => path);
      expect(expected, value).not.toEqual([]);
      expect(await list({ [field]: value })).toEqual(expected);
    }
  }
  expect([await list({ reason: "excluded" }), await list({ reason: "action" })]).toEqual([["/tag/x"], ["/logout"]]);
  expect(await list({ reason: "excluded", part: "logout" })).toEqual([]);
  expect(await list({ cause: "http", status: 403, under: site.url("/d") })).toEqual(["/denied"]);
});

test("each count is the length of its list, whatever has been done to the crawl", async () => {
  const { site, crawler, list } = await mixed();
  const steps = [
    () => crawler.seeds.add([site.url("/new?ref=1"), site.url("/tag/x"), site.url("/a?ref=2")]),
    () => crawler.crawl({ maxPages: 2 }),
    () => crawler.forget("/denied"),
    () => crawler.crawl({ dropParam: "ref", checkAssets: true, exclude: "/cut", recrawlAfter: 0, maxPages: 3 }),
  ];
  for (const step of steps) {
    await step();
    const activity = await crawler.activity();
    const known = new Set<string>();
    for (const stage of ["crawled", "queued", "failed", "skipped"] as const) {
      const urls = await list({ stage });
      expect(urls, stage).toHaveLength(activity[stage]);
      for (const url of urls) known.add(url);
    }
    expect((await list({ stage: "any" })).sort()).toEqual([...known].sort());
  }
});

test("the pages that are due are those that the survey counts", async () => {
  const recrawlAfter = ["1d", "/often=1h", "/once=never"];
  const { crawler, list } = await crawled({}, ["/often", "/once", "/asked"], { recrawlAfter });
  const due = async () => {
    const urls = await list({ stage: "due" });
    expect(urls).toHaveLength((await crawler.survey()).due);
    return urls;
  };
  expect(await due()).toEqual([]);
  await crawler.requeue({ pattern: "/asked" });
  crawler.clock.skip(2 * HOUR);
  expect(await due()).toEqual(["/often", "/asked"]);
  crawler.clock.skip(DAY);
  expect(await due()).toEqual(["/", "/often", "/asked"]);
});

test("each section lists the pages that it counts, and the smaller ones are reached by an offset", async () => {
  const folders = paths(70, "/docs/f").map((folder) => `${folder}/x`);
  const { site, crawler, list } = await crawled({}, ["/docs/", "/docs/a", "/docs/b?to=/c/", "/docs/f1/y", ...folders]);
  const first = await crawler.sections(site.url("/docs/"));
  expect([first.offset, first.sections.at(-1)]).toMatchObject([0, { rest: "sections", pages: 11 }]);
  const second = await crawler.sections(first.prefix, { offset: 60 });
  expect([second.offset, second.sections.length]).toEqual([60, 11]);
  const listed = [];
  for (const { prefix, rest, pages } of [...first.sections.slice(0, -1), ...second.sections]) {
    const urls = await list(rest === "pages" ? { folder: prefix } : { under: prefix });
    expect(urls).toHaveLength(pages);
    listed.push(...urls);
  }
  expect(listed.sort()).toEqual((await list({ under: first.prefix })).sort());
  await expect(crawler.sections("", { offset: -1 })).rejects.toThrow("offset takes a whole number");
});

test.each([
  [{ stage: "all" }, "the stages are crawled, "],
  [{ status: "40x" }, "status takes a code such as 404"],
  [{ status: 4.5 }, "status takes a code such as 404"],
  [{ reason: "robot" }, "the reasons are out-of-scope, "],
  [{ cause: "dns" }, "the causes are blocked, "],
  [{ role: "page" }, 'the roles are content, copy, tool, not "page"'],
  [{ under: 1 }, "under takes text"],
])("%o is refused", async (options, message) => {
  const error = await (await startCrawler()).urls(options as UrlOptions).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toContain(message);
});
