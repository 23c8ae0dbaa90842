import { existsSync, readFileSync } from "node:fs";
import { afterAll, describe, expect, test } from "vitest";
import { crawlSite, HOW, IN_FULL, inManners, MANNERS, PLAIN, type Site, WIDE } from "./crawl-site.js";
import { TRAPS } from "./endless-sites.js";
import { REAL_SITES } from "./finite-sites.js";

test.each(inManners(REAL_SITES, ([pages]) => pages > 1200))(
  `loses nothing of $name (${HOW})`,
  async ({ site: [pages, site], ...manner }) => {
    const { fetched, cut } = await crawlSite(site, manner, 2 * pages);
    expect(cut.slice(0, 3)).toEqual([]);
    expect(fetched).toHaveLength(pages);
  },
);

const requests: Record<string, number[]> = {};
if (IN_FULL) afterAll(() => console.table(requests));

test.each(inManners(TRAPS))(`ends on $name (${HOW})`, async ({ name, site, ...manner }) => {
  const { fetched, cut } = await crawlSite(site(), manner, 3000);
  (requests[name] ??= []).push(fetched.length);
  // The shops have 120 real products, and each page that shows a new one vouches for its 30 filter links.
  // With many requests at once, the count depends on how many start before the first are judged.
  expect(fetched.length).toBeLessThan(name.startsWith("filters") || manner.perHost > 4 ? 1400 : 750);
  expect(cut.length).toBeGreaterThan(0);
});

test.each(IN_FULL ? MANNERS : [PLAIN])(`cuts the traps of a site and keeps its long list (${HOW})`, async (manner) => {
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
  const { fetched } = await crawlSite(site, manner, 3000);
  expect(fetched.filter((target) => target.startsWith("/item"))).toHaveLength(600);
  expect(fetched.filter((target) => /^\/(t\/|cal)/.test(target)).length).toBeLessThan(250);
});

describe.each(["/usr/share/doc/postgresql-doc-15/html", "/usr/share/doc/python3.11/html"])("Debian's %s", (folder) => {
  test.skipIf(!existsSync(folder)).each([PLAIN, { ...PLAIN, order: "dfs" as const }])(
    "loses nothing, $order",
    async (manner) => {
      const site: Site = (target) =>
        target.endsWith(".html") && existsSync(folder + target) ? readFileSync(folder + target, "utf8") : null;
      const { fetched, cut } = await crawlSite(site, manner, 5000, "/index.html");
      expect(cut).toEqual([]);
      expect(fetched.length).toBeGreaterThan(500);
    },
  );
});

test("an endless chain of numbered items ends, though two families take turns in it", async () => {
  const site: Site = (target) => {
    const n = Number(/\d+/.exec(target)?.[0]);
    return `<title>Step ${n}</title><a href="/${n % 2 ? "even" : "odd"}/${n + 1}">on</a>`;
  };
  expect((await crawlSite(site, PLAIN, 5000, "/even/0")).fetched.length).toBeLessThan(2100);
});

test("an endless tree of numbered pages ends at 50,000", async () => {
  const site: Site = (target) => {
    const n = Number(target.slice(1));
    return `<title>Page ${n}</title><a href="/${2 * n + 1}"></a><a href="/${2 * n + 2}"></a>`;
  };
  expect(Math.round((await crawlSite(site, WIDE, 60_000)).fetched.length / 1000)).toBe(50);
});

test("a site with content stores nothing", async () => {
  const [, stories] = REAL_SITES["a chain of stories"] ?? [];
  expect((await crawlSite(stories as Site, PLAIN, 300)).storedFamilies).toBe(0);
});

test("what is stored stays bounded while shapes keep changing", async () => {
  const { storedFamilies } = await crawlSite((TRAPS["session ids of letters alone"] as () => Site)(), PLAIN, 3000);
  expect(storedFamilies).toBeGreaterThan(0);
  expect(storedFamilies).toBeLessThanOrEqual(200);
});
