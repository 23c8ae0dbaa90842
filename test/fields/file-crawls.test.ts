import { readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { DAY, links, startCrawler, type TestOptions } from "../support/crawl.js";
import { all } from "../support/history.js";
import { type Handler, type Reply, type Routes, startSite } from "../support/site.js";

const typed = (type: string, body: string, headers = {}): Reply => ({
  headers: { "content-type": type, ...headers },
  body,
});
const json = (body: string): Reply => typed("application/json", body);
const text = (body: string): Reply => typed("text/plain", body);

/** Answers 304 to any request that has its ETag. */
function cached(body: string): Handler {
  const etag = `"${body.length}"`;
  return ({ headers }) => (headers["if-none-match"] === etag ? { status: 304 } : typed("text/plain", body, { etag }));
}

/** A home page that links to every route, after its first crawl. */
async function watch(routes: Routes, options: TestOptions = {}) {
  const site = await startSite({ "/": links(...Object.keys(routes)), ...routes });
  const crawler = await startCrawler(options);
  await crawler.crawl({ seeds: [site.url()] });
  await all(crawler.changes({ cursor: "test" }));
  const nextDay = async (next: Routes = {}, over: TestOptions = {}): Promise<string[]> => {
    site.serve(next);
    crawler.clock.skip(DAY + 60_000);
    await crawler.crawl(over);
    const changes = await all(crawler.changes({ cursor: "test" }));
    return changes.map(({ kind, url }) => `${kind} ${url.slice(site.origin.length)}`).sort();
  };
  return { site, crawler, nextDay, record: async (path: string) => (await crawler.records(site))[path] };
}

const TIDES = "# Tides\n\nSpring tides follow the **full** moon.\n\n## Neaps\n\nSee [the table](t.csv).\n";

test.each(["html", "text"] as const)("with --store %s, files are read, found and archived", async (store) => {
  const { site, crawler } = await watch({ "/tides.md": typed("text/markdown", TIDES) }, { store });
  site.serve({ "/t.csv": typed("text/csv", "port,height\nQuay,4.2\n") });
  await crawler.requeue();
  await crawler.crawl();
  const columns = ["mainText", "markdown", "html"];
  const [tides, table] = await all(crawler.pages({ include: "/t", columns }));
  expect(tides).toMatchObject({ title: "Tides", text: TIDES.trim(), html: null, role: "content" });
  expect(tides?.mainText).toBe("Tides\nSpring tides follow the full moon.\nNeaps\nSee the table.");
  expect(tides?.markdown).toContain("follow the **full** moon.\n\n## Neaps");
  expect(table?.markdown).toContain("| port | height |\n| --- | --- |\n| Quay | 4.2 |");
  expect((await crawler.search("full moon")).map(({ url }) => url)).toEqual([site.url("/tides.md")]);
  await crawler.export({ output: "all.warc" });
  expect(readFileSync(join(crawler.cwd, "all.warc"), "utf8")).toContain(`\r\n\r\n${TIDES}\r\n\r\n`);
});

describe.each(["html", "text", "none"] as const)("with --store %s", (store) => {
  test("only what a file says is a change", async () => {
    const files = (id: string, gap: string): Routes => ({
      "/a.json": json(`{${gap}"id":${gap}${id},"port":"Quay"}`),
      "/a.xml": typed("text/xml", `<a>${gap}<id>${id}</id>${gap}</a>`),
      "/a.md": text(`The id${gap || " "}is ${id}.`),
      "/a.csv": typed("text/csv", `id${gap ? "\r\n" : "\n"}${id}`),
    });
    const { nextDay } = await watch(files("9007199254740992", ""), { store });
    expect(await nextDay(files("9007199254740992", "\n  "))).toEqual([]);
    expect(await nextDay(files("9007199254740993", ""))).toEqual([
      "changed /a.csv",
      "changed /a.json",
      "changed /a.md",
      "changed /a.xml",
    ]);
  });

  test("passing --max-body, in either direction, is no change", async () => {
    const { nextDay, record } = await watch({ "/log.txt": cached("short") }, { store, maxBody: "1KB" });
    expect(await nextDay({ "/log.txt": cached("long\n".repeat(500)) })).toEqual([]);
    expect(await record("/log.txt")).toMatchObject({ state: "ok", text: null });
    expect(await nextDay({}, { maxBody: "1MB" })).toEqual([]);
    expect(await record("/log.txt")).toMatchObject({ state: "ok", title: "log.txt" });
  });

  test.each([
    ["an error", json('{"error": {"code": 500}}')],
    ["a refusal", json('{"message": "API rate limit exceeded"}')],
    ["a notice", text("Down for maintenance")],
    ["nothing", json("")],
    ["half of it", json('{"ports": [{"name": "Qu')],
    ["an error in XML", typed("application/xml", "<Error><Code>AccessDenied</Code></Error>")],
    ["the home page", `<title>Home</title>${links("/", "/ports.json")}<p>Welcome.`],
  ])("%s does not replace a file", async (_, wall) => {
    const good = json('{"ports": [{"name": "Quay"}]}');
    const { nextDay, record } = await watch({ "/ports.json": good }, { store });
    const before = await record("/ports.json");
    expect(await nextDay({ "/ports.json": wall })).toEqual([]);
    expect(await record("/ports.json")).toMatchObject({ state: "failed", cause: "placeholder", text: before?.text });
    expect(await nextDay({ "/ports.json": good })).toEqual([]);
  });
});

test("a minified file has a diff of the values that differ", async () => {
  const stock = (left: number): Reply => json(JSON.stringify({ a: 1, b: 2, c: 3, d: { left }, e: 5, f: 6, g: 7 }));
  const { crawler, nextDay } = await watch({ "/stock.json": stock(4) });
  await nextDay({ "/stock.json": stock(3) });
  const [change] = await all(crawler.changes({ kind: "changed", diff: true }));
  expect(change?.diff?.split("\n").filter((line) => /^[-+] /.test(line))).toEqual(['-    "left": 4', '+    "left": 3']);
});

test("a status file that reports an error has changed", async () => {
  const { nextDay } = await watch({ "/status": json('{"status": "ok", "error": null}') });
  expect(await nextDay({ "/status": json('{"status": "maintenance", "error": "db"}') })).toEqual(["changed /status"]);
});

test("an edit that many data files share is a change of each", async () => {
  const berths = (state: string): Routes =>
    Object.fromEntries(
      "abcdefgh"
        .split("")
        .map((name) => [`/${name}.json`, json(`{"berth": "${name.repeat(40)}", "state": "${state}"}`)]),
    );
  const { nextDay } = await watch(berths("free"));
  expect(await nextDay(berths("taken"))).toHaveLength(8);
});

test("a file over --max-body is not downloaded again while it is the same", async () => {
  const { site, nextDay } = await watch({ "/log.txt": cached("long\n".repeat(500)) }, { maxBody: "1KB" });
  await nextDay();
  expect(site.requests.findLast(({ path }) => path === "/log.txt")?.headers["if-none-match"]).toBe('"2500"');
});

test("a file that an earlier release left unread is read at its next visit, which is no change", async () => {
  const { crawler, nextDay, record } = await watch({ "/a.txt": cached("High water"), "/b.json": json('{"b": 1}') });
  const db = new Database(crawler.db);
  db.exec(
    "UPDATE version SET title = NULL, fingerprint = 'unread', recipe = '1', digest = '', body_id = NULL WHERE title LIKE '_.%'",
  );
  db.close();
  expect(await nextDay({ "/b.json": json('{"error": "down"}') })).toEqual([]);
  expect([(await record("/a.txt"))?.text, (await record("/b.json"))?.text]).toEqual(["High water", null]);
  expect(await nextDay({ "/b.json": json('{"b": 1}') })).toEqual([]);
  expect((await record("/b.json"))?.text).toBe('{"b": 1}');
});

test("one that only looks like a notice is read in the end, and watched from then on", async () => {
  const plan = (day: string): Routes => ({ "/a.txt": text(`Maintenance schedule\n\nThe slip closes on ${day}.`) });
  const { crawler, nextDay, record } = await watch(plan("Monday"));
  const db = new Database(crawler.db);
  db.exec(`UPDATE version SET fingerprint = 'unread', digest = '', body_id = NULL WHERE title LIKE 'Maintenance%'`);
  db.close();
  for (let day = 0; day < 4; day++) expect(await nextDay()).toEqual([]);
  expect(await record("/a.txt")).toMatchObject({ state: "ok", text: expect.stringContaining("Monday") });
  expect(await nextDay(plan("Friday"))).toEqual(["changed /a.txt"]);
});

test("links are followed from Markdown alone, and as from a page", async () => {
  const { site } = await watch({
    "/a.md": text("[Next](b.md) [Sign out](/logout)"),
    "/shy.md": typed("text/markdown", "[No](/no1)", { "x-robots-tag": "nofollow" }),
    "/a.json": ({ headers }) => json(`{"url": "http://${headers.host}/no2"}`),
  });
  expect(site.takePages()).toEqual(["/", "/a.json", "/a.md", "/b.md", "/shy.md"]);
});
