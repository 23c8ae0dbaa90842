import { expect } from "vitest";
import { A, B, DAY, found, HOUR, NOW, only, pathsOf } from "./bench.js";
import type { ContractTest } from "./types.js";

export function seedTests(test: ContractTest): void {
  test("a seed is added and queued once, however often it is named", async (t) => {
    expect(await t.seed(["/", "/b", "/"])).toBe(2);
    expect(await t.seed(["/b", "/c"])).toBe(1);
    expect(await t.queue()).toEqual(["/", "/b", "/c"]);
    expect(await t.store.pages.counts()).toMatchObject({ seeds: 3, queued: 3 });
    const claim = await t.claimOf("/");
    expect(claim).toMatchObject({ depth: 0, seedId: claim.id, leads: true, doubtful: false, previous: null });
  });

  test("seeds are listed in pages, with their settings", async (t) => {
    await t.seed([{ url: `${A}/`, priority: -3, everyMs: Infinity }, "/b", "/c"]);
    const first = only(await t.store.seeds.list(0, 1));
    expect(first).toEqual({
      id: first.id,
      url: `${A}/`,
      priority: -3,
      everyMs: Infinity,
      name: null,
      source: "command",
      addedAt: NOW,
    });
    expect(pathsOf(await t.store.seeds.list(first.id, 10))).toEqual(["/b", "/c"]);
  });

  test("a command keeps the settings that it does not name, and a file does not", async (t) => {
    const seed = async () => only(await t.store.seeds.list(0, 10));
    await t.seed([{ url: `${A}/`, priority: 5, everyMs: HOUR }], { source: "file", fileHash: "1" });
    await t.seed([{ url: `${A}/`, priority: null, everyMs: DAY }]);
    expect(await seed()).toMatchObject({ priority: 5, everyMs: DAY });
    await t.seed(["/"], { source: "file", fileHash: "2" });
    expect(await seed()).toMatchObject({ priority: null, everyMs: null });
  });

  test("a known URL that becomes a seed goes to depth 0 and is no longer skipped", async (t) => {
    await t.find(found("/first"), found("/queued", 3, { doubtful: true }), found("/skipped", 9, { skip: "too-deep" }));
    const id = await t.crawl("/crawled");
    expect(await t.seed(["/queued", "/skipped", "/crawled"])).toBe(3);
    expect(await t.queue()).toEqual(["/queued", "/skipped", "/first"]);
    expect(await t.claimOf("/queued")).toMatchObject({ depth: 0, doubtful: false });
    expect(await t.store.frontier.lowered(10)).toMatchObject([{ id, depth: 0 }]);
  });

  test("removing a seed keeps its pages and marks them for a sweep", async (t) => {
    await t.seed(["/", `${B}/`]);
    await t.crawl("/");
    await t.swept();
    expect(pathsOf(await t.store.seeds.remove([`${A}/`, `${A}/`, `${A}/unknown`], "host"))).toEqual(["/"]);
    expect(await t.store.pages.counts()).toMatchObject({ seeds: 1, crawled: 1 });
    expect(await t.swept()).toEqual(["/"]);
  });

  test("seeds that have left the file are retired, and those of commands are not", async (t) => {
    await t.seed(["/command"]);
    await t.seed(["/old", "/kept"], { source: "file", fileHash: "1" });
    await t.seed(["/kept", "/command"], { source: "file", fileHash: "2" });
    expect(await t.store.seeds.retire("2", "host")).toBe(1);
    expect(pathsOf(await t.store.seeds.list(0, 10))).toEqual(["/command", "/kept"]);
    expect(await t.store.seeds.retire(null, "host")).toBe(1);
    expect(pathsOf(await t.store.seeds.list(0, 10))).toEqual(["/command"]);
  });

  test("one root stands for an origin's plain seeds, unless all are asked for", async (t) => {
    await t.seed(["/1", "/2", { url: `${A}/tuned`, priority: 1, everyMs: Infinity }, `${A}:81/`, `${B}/`]);
    const roots = async (all: boolean) => pathsOf(await t.store.seeds.roots(["a.test"], all)).sort();
    expect(await roots(false)).toEqual(["/1", "/tuned", ":81/"]);
    expect(await roots(true)).toEqual(["/1", "/2", "/tuned", ":81/"]);
  });

  test("the target of a seed's redirect is a root for as long as the seed is there", async (t) => {
    await t.seed([{ url: `${A}/`, priority: 2, everyMs: Infinity }]);
    const { id: seedId } = await t.claimOf("/");
    await t.commit({ found: [found(`${B}/home`, 0, { hops: 1 })], seedTargets: [{ seedId, url: `${B}/home` }] });
    const root = { url: `${B}/home`, priority: 2, everyMs: Infinity, via: `${A}/` };
    expect(await t.store.seeds.roots(["b.test"], false)).toEqual([root]);
    expect(await t.claimOf(`${B}/home`)).toMatchObject({ seedId, hops: 1, leads: true });
    await t.store.seeds.remove([`${A}/`], "host");
    expect(await t.store.seeds.roots(["b.test"], false)).toEqual([]);
  });

  test("a new seed marks the URLs within its reach, and naming it again marks none", async (t) => {
    const urls = ["http://www.site.com/x", "http://docs.site.com/x", "http://other.com/x"];
    await t.find(...urls.map((url) => found(url, 1, { skip: "out-of-scope" })));
    await t.seed(["http://site.com/"]);
    expect(await t.swept()).toEqual([urls[0]]);
    await t.seed(["http://site.com/"]);
    expect(await t.swept()).toEqual([]);
    await t.seed(["http://blog.site.com/"], { reach: "domain" });
    expect((await t.swept()).sort()).toEqual([urls[1], urls[0]]);
  });
}
