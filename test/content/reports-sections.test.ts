import { expect, onTestFinished, test, vi } from "vitest";
import type { Change } from "../../src/index.js";
import { PageView } from "../../src/report/page-view.js";
import { Cli } from "../support/cli.js";
import { links, redirect } from "../support/crawl.js";
import { all, article, crawledSite } from "../support/history.js";
import { startSite } from "../support/site.js";

const PARTS = {
  knots: '<h2 id="knots">Knots</h2><p>A bowline never slips.<h3 id="loops">Loops</h3><p>Leave a long tail.',
  anchors: '<h2 id="anchors">Anchors</h2><p>Let out four times the depth.',
  deeper: '<h2 id="anchors">Anchors</h2><p>Let out five times the depth.',
  lights: '<h2 id="für-nacht">Lights</h2><p>Red is shown to port.',
};

function guide(...parts: (keyof typeof PARTS)[]): string {
  const start =
    "<title>Guide</title><main><h1>Guide</h1><p>This guide tells all that a new hand on a boat has to know.";
  return `${start}${parts.map((name) => PARTS[name]).join("")}</main>`;
}

const anchorsOf = ({ upserted }: Change) => upserted?.map(({ anchor }) => anchor) ?? null;

test("a page is judged once for all the columns that need its content", async () => {
  const { crawler } = await crawledSite(["/g"], { "/g": guide("knots") });
  const spy = vi.spyOn(PageView.prototype, "mainContent");
  onTestFinished(() => spy.mockRestore());
  const [page] = await all(crawler.pages({ include: "/g", columns: ["mainText", "markdown", "sections"] }));
  expect(page.sections.map(({ headings }) => headings.join("/"))).toEqual([
    "Guide",
    "Guide/Knots",
    "Guide/Knots/Loops",
  ]);
  expect(page.sections.map(({ markdown }) => markdown).join("\n\n")).toBe(page.markdown);
  expect(page.mainText).toContain("Knots\nA bowline never slips.");
  expect(spy).toHaveBeenCalledTimes(1);
});

test("an index that follows the changes has the sections of the live pages, whatever happens to them", async () => {
  const { site, crawler, changes, nextDay } = await crawledSite(["/g"], { "/g": guide("knots", "anchors") });
  const index = new Map<string, string>();
  const follow = async (): Promise<Change[]> => {
    const news = await changes({ cursor: "index", sections: true });
    for (const { upserted, deleted } of news) {
      for (const id of deleted) expect(index.delete(id)).toBe(true);
      for (const { id, hash } of upserted) index.set(id, hash);
    }
    const live = (await all(crawler.pages({ columns: ["sections"] }))).filter(({ state }) => state === "ok");
    expect(index).toEqual(new Map(live.flatMap(({ sections }) => sections.map(({ id, hash }) => [id, hash] as const))));
    return news;
  };
  const after = async (route: Parameters<typeof site.serve>[0][string]) => {
    site.serve({ "/g": route });
    await nextDay({}, 400);
    const change = (await follow()).find(({ url }) => url === site.url("/g"));
    return [change.kind, anchorsOf(change), change.deleted.length];
  };
  await follow();
  expect(await after(guide("knots", "deeper"))).toEqual(["changed", ["anchors"], 0]);
  expect(await after(guide("deeper", "lights"))).toEqual(["changed", ["für-nacht"], 2]);
  expect(await after({ status: 410 })).toEqual(["gone", [], 3]);
  expect(await after(guide("deeper"))).toEqual(["back", [null, "anchors"], 0]);
  site.serve({ "/new": article("new") });
  expect(await after(redirect("/new", 301))).toEqual(["moved", [], 2]);
});

test("a page that was a copy brings all that its reader has not had", async () => {
  const both = (body: string) => ({ "/g": body, "/g?print": body });
  const { site, changes, nextDay } = await crawledSite(["/g", "/g?print"], both(guide("knots", "anchors")));
  site.serve({ "/g?print": guide("knots", "deeper") });
  await nextDay();
  const told = await changes({ sections: true, urlPart: "print" });
  expect(told.map((each) => [anchorsOf(each), each.deleted])).toEqual([[[null, "knots", "loops", "anchors"], []]]);
});

test("what can no longer be told of a pruned or forgotten version is null", async () => {
  const { site, crawler, changes, nextDay } = await crawledSite(["/g"], { "/g": guide("anchors") });
  site.serve({ "/g": guide("deeper") });
  await nextDay();
  await crawler.prune({ keepVersions: 1 });
  const told = async (cursor?: string) =>
    (await changes({ sections: true, urlPart: "/g", cursor })).map((each) => [
      each.kind,
      anchorsOf(each),
      each.deleted,
    ]);
  expect(await told()).toEqual([
    ["added", null, []],
    ["changed", [null, "anchors"], null],
  ]);
  await crawler.forget("/g");
  expect(await told("test")).toEqual([["gone", [], null]]);
});

test("a section is shown with its subsections, now or as it was", async () => {
  const routes = { "/g": guide("knots", "anchors", "lights"), "/old": redirect("/g") };
  const { site, crawler, nextDay } = await crawledSite(["/g", "/old"], routes);
  const show = (path: string, at?: number) => crawler.markdown(site.origin + path, { at });
  expect(await show("/g#knots")).toBe("## Knots\n\nA bowline never slips.\n\n### Loops\n\nLeave a long tail.");
  expect(await show("/g#f%C3%BCr-nacht")).toBe("## Lights\n\nRed is shown to port.");
  expect([await show("/g#top"), await show("/g#")]).toEqual([await show("/g"), expect.stringContaining("# Guide")]);
  await expect(show("/g#Knot")).rejects.toThrow(`${site.url("/g")} has no anchor #Knot. Try #knots.`);
  await expect(show("/old")).rejects.toThrow(`a redirect to ${site.url("/g")}`);
  const then = crawler.clock.now();
  site.serve({ "/g": guide("knots", "deeper", "lights") });
  await nextDay();
  expect(await show("/g#anchors")).toContain("five");
  expect(await show("/g#anchors", then)).toContain("four");
});

test("the command gives sections in each format", async () => {
  const site = await startSite({ "/": article("home", links("/g")), "/g": guide("knots") });
  const cli = new Cli();
  await cli.crawl(site.url());
  expect(await cli.ok("show", site.url("/g#loops"), "--format", "markdown")).toBe("### Loops\n\nLeave a long tail.\n");
  expect(await cli.run("show", site.url("/g#none"), "--format", "markdown")).toMatchObject({ code: 2, stdout: "" });
  expect(await cli.ok("changes", "--sections", "--format", "csv")).toMatch(
    /^id,url,kind,at,baseline,upserted,deleted\n[^]*""anchor"":""loops"".*,\[\]\n$/,
  );
  expect(await cli.ok("changes", "--sections")).toMatch(/\/g +3 +0\n$/);
  expect(await cli.ok("search", "tail")).toContain(`Guide › Knots › Loops\n${site.url("/g#loops")}\n`);
  expect(await cli.ok("search", "tail", "--include", "/g", "--format", "csv")).toMatch(
    /^url,title,snippet,anchor,headings\n.*,loops,/,
  );
});
