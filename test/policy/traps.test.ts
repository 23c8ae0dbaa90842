import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { TrapGuard } from "../../src/policy/traps/guard.js";
import { readMarks } from "../../src/policy/traps/marks.js";
import { shapeOf } from "../../src/policy/traps/shape.js";
import { MANNERS, type Manner, ORIGIN, SimulatedCrawl, type Site } from "./traps-crawl.js";
import { TRAPS } from "./traps-endless-sites.js";
import { REAL_SITES } from "./traps-sites.js";

const PLAIN: Manner = { order: "bfs", group: 1, runPages: Infinity };

describe.each(MANNERS)("$order, $group visits to a commit, $runPages to a run", (manner) => {
  test.each(Object.entries(REAL_SITES))("loses nothing of %s", (_name, [pages, site]) => {
    const crawl = new SimulatedCrawl(site, manner).run("/", 2 * pages);
    expect([...crawl.cut].slice(0, 3)).toEqual([]);
    expect(crawl.fetched).toHaveLength(pages);
  });

  test.each(Object.entries(TRAPS))("ends on %s", (name, site) => {
    const crawl = new SimulatedCrawl(site(), manner).run("/", 3000);
    // The shops have 120 real products, and each page that shows a new one vouches for its 30 filter links.
    expect(crawl.fetched.length).toBeLessThan(name.startsWith("filters") ? 1400 : 750);
    expect(crawl.cut.size).toBeGreaterThan(0);
  });

  test("cuts the traps of a site and keeps its long list", () => {
    const site: Site = (target) => {
      const [n = 0, month = 0] = (target.match(/\d+/g) ?? []).map(Number);
      const link = (href: string) => `<a href="${href}">link</a>`;
      if (target === "/") return ["/t/", "/cal?month=2026-1", "/list?page=1"].map(link).join(" ");
      if (target.startsWith("/t/")) return `<title>Same</title>${link("more/")}`;
      if (target.startsWith("/item")) return `<title>Item ${n}</title>`;
      if (target.startsWith("/list"))
        return `<title>List ${n}</title>${link(`/item/${n}`)} ${link(`?page=${Math.min(n + 1, 600)}`)}`;
      return `<h1>Events in ${month}/${n}</h1>${link(`?month=${n + Number(month > 11)}-${(month % 12) + 1}`)}`;
    };
    const { fetched } = new SimulatedCrawl(site, manner).run("/", 3000);
    expect(fetched.filter((target) => target.startsWith("/item"))).toHaveLength(600);
    expect(fetched.filter((target) => /^\/(t\/|cal)/.test(target)).length).toBeLessThan(250);
  });
});

describe.each(["/usr/share/doc/postgresql-doc-15/html", "/usr/share/doc/python3.11/html"])("Debian's %s", (folder) => {
  test.skipIf(!existsSync(folder)).each([PLAIN, { ...PLAIN, order: "dfs" as const }])(
    "loses nothing, $order",
    (manner) => {
      const site: Site = (target) =>
        target.endsWith(".html") && existsSync(folder + target) ? readFileSync(folder + target, "utf8") : null;
      const crawl = new SimulatedCrawl(site, manner).run("/index.html", 5000);
      expect(crawl.cut.size).toBe(0);
      expect(crawl.fetched.length).toBeGreaterThan(500);
    },
  );
});

test("an endless chain of numbered items ends, though two families take turns in it", () => {
  const site: Site = (target) => {
    const n = Number(/\d+/.exec(target)?.[0]);
    return `<title>Step ${n}</title><a href="/${n % 2 ? "even" : "odd"}/${n + 1}">on</a>`;
  };
  expect(new SimulatedCrawl(site, PLAIN).run("/even/0", 5000).fetched.length).toBeLessThan(2100);
});

test("an endless tree of numbered pages ends at 50,000", () => {
  const site: Site = (target) => {
    const n = Number(target.slice(1));
    return `<title>Page ${n}</title><a href="/${2 * n + 1}"></a><a href="/${2 * n + 2}"></a>`;
  };
  const { length } = new SimulatedCrawl(site, { ...PLAIN, group: 64 }).run("/", 60_000).fetched;
  expect(Math.round(length / 100)).toBe(500);
});

test("a site with content stores nothing", () => {
  const [, stories] = REAL_SITES["a chain of stories"] ?? [];
  expect(new SimulatedCrawl(stories as Site, PLAIN).run("/", 300).stored.size).toBe(0);
});

test("one page with content reopens a family that was cut", () => {
  const crawl = new SimulatedCrawl(() => '<p>Same</p><a href="more/">on</a>', PLAIN).run("/t/t/", 3000);
  const guard = new TrapGuard([...crawl.stored.values()]);
  const url = `${ORIGIN}/t/t/news/`;
  expect(guard.cuts(url, 3)).toBe(true);
  expect(guard.cuts(`${ORIGIN}/elsewhere`, 3)).toBe(false);
  expect(guard.judge(url, 3, readMarks(url, { title: "At last", mainBlocks: ["Something to say"] }))).toBe(false);
  expect(guard.cuts(url, 3)).toBe(false);
  expect(guard.takeChanges()).toContainEqual(expect.objectContaining({ shape: shapeOf(url), dry: 0, numbered: 0 }));
});

test("what is stored stays bounded while shapes keep changing", () => {
  const crawl = new SimulatedCrawl((TRAPS["session ids of letters alone"] as () => Site)(), PLAIN).run("/", 3000);
  expect(crawl.stored.size).toBeLessThanOrEqual(200);
});

test("the marks of a huge page are few, and survive a trip to a worker", () => {
  const mainBlocks = ["9".repeat(1e6), ...Array.from({ length: 50_000 }, (_, n) => `Row ${n}`)];
  const marks = readMarks(`${ORIGIN}/%ff${"/1".repeat(4000)}`, { title: "x".repeat(1e6), mainBlocks });
  expect(marks.words.length).toBeLessThan(150);
  expect(structuredClone(marks)).toEqual(marks);
});

test.each([
  ["/cal?month=2026-1", true],
  ["/2026/01/05/", true],
  ["/e/05.01.2026", true],
  ["/e/20260105", true],
  ["/e/2026-W07", true],
  ["/archive/march-2026", true],
  ["/?m=202601", true],
  ["/calendar/17", true],
  ["/item/2026", false],
  ["/item/202601", false],
  ["/thread?id=2001&page=5", false],
  ["/local/17", false],
  ["/day/17", false],
])("%s names a date: %s", (target, dated) => {
  expect(readMarks(ORIGIN + target, { title: null, mainBlocks: [] }).dated).toBe(dated);
});
