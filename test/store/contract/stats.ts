import { expect } from "vitest";
import { A, B, DAY, found, NOW, pathsOf, timetable, visit } from "./bench.js";
import type { ContractTest } from "./types.js";

export function statsTests(test: ContractTest): void {
  test("URLs are listed by stage and by text, and troubles by status", async (t) => {
    await t.crawl("/Ok_1");
    await t.crawl("/okay1");
    await t.crawl("/moved", NOW, null, { state: "redirect", status: 301, redirectTo: `${A}/` });
    await t.crawl("/lost", NOW, null, { state: "missing", status: 404 });
    await t.crawl(`${B}/down`, NOW, null, { state: "failed", status: null });
    await t.find(found("/waiting"), found("/left", 1, { skip: "excluded" }));
    const list = async (stage, part = "", afterId = 0) =>
      pathsOf(await t.store.stats.urls({ stage, part, afterId, limit: 9 }));
    const lists = [];
    for (const stage of ["ok", "redirect", "missing", "failed", "queued", "skipped"]) lists.push(await list(stage));
    expect(lists).toEqual([["/Ok_1", "/okay1"], ["/moved"], ["/lost"], [`${B}/down`], ["/waiting"], ["/left"]]);
    expect([await list("crawled", "oK_"), await list("crawled", "%")]).toEqual([["/Ok_1"], []]);
    expect(await list("ok", "", (await t.claimOf("/Ok_1")).id)).toEqual(["/okay1"]);
    expect(new Set(await t.store.stats.troubles())).toEqual(
      new Set([301, 404, null].map((status) => ({ status, pages: 1 }))),
    );
    expect(await t.store.pages.origins(9, { troubled: true })).toMatchObject([{ origin: B }]);
    expect(await t.store.pages.origins(9, { part: "A.te" })).toMatchObject([{ origin: A }]);
    expect(await t.store.pages.origins(9, { offset: 1 })).toMatchObject([{ origin: B }]);
    expect(await t.store.pages.dueOn([await t.originId()], timetable(NOW + DAY))).toEqual(
      new Map([[await t.originId(), 4]]),
    );
  });

  test("the pages that change most for their visits come first", async (t) => {
    const texts = { "/calm": ["a", "b", null, null, "c"], "/busy": ["a", "b", "c"], "/once": ["a", "b"] };
    for (const [path, ofPage] of Object.entries(texts)) {
      for (const [n, text] of ofPage.entries()) await t.crawl(path, NOW + n, text);
    }
    const most = (afterId: number, limit: number) => t.store.stats.mostChanged({ afterId, minor: false, limit });
    expect(await most(-5, 9)).toMatchObject([
      { url: `${A}/busy`, changes: 2, visits: 3 },
      { url: `${A}/calm`, changes: 2, visits: 5 },
    ]);
    expect(pathsOf(await most(0, 1))).toEqual(["/busy"]);
    expect(await most((await t.store.history.lastChangeId()) - 1, 9)).toEqual([]);
  });

  test("a sample is even, however sections take turns", async (t) => {
    await t.find(...Array.from({ length: 1000 }, (_, n) => found(`/s${n % 2}/${n}`)));
    await t.commit({ visits: (await t.claim()).queued.map((claim) => visit(claim, NOW, null)) });
    const sizeOf = async (share: number, prefix: string) => (await t.store.stats.sample(share, prefix)).length;
    expect([await sizeOf(1, ""), await sizeOf(1, `${A}/s1/`)]).toEqual([1000, 500]);
    expect(await sizeOf(0.1, "")).toBeCloseTo(100, -1);
    expect(await sizeOf(0.1, `${A}/s0/`)).toBeCloseTo(50, -1);
  });
}
