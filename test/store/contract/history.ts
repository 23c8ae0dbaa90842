import { expect } from "vitest";
import { A, B, DAY, found, NOW, only, pathsOf, timetable, visit } from "./bench.js";
import type { ContractTest } from "./types.js";

const ALL = { afterId: 0, beforeId: Infinity, limit: 99 };

export function historyTests(test: ContractTest): void {
  test("changes are counted by origin and kind, and listed for one origin", async (t) => {
    const { history } = t.store;
    for (const path of ["/a", "/b", `${B}/c`]) await t.crawl(path);
    for (const [n, path] of ["/a", `${B}/c`, "/b"].entries()) await t.crawl(path, NOW + n + 1, "New");
    const lastId = await history.lastChangeId();
    const tally = async (query = {}) =>
      (await history.tally({ afterId: 0, beforeId: 99, since: 0, minor: false, ...query })).sort(
        (a, b) => a.lastId - b.lastId,
      );
    expect(await tally()).toEqual([
      { origin: B, kind: "changed", changes: 1, lastId: lastId - 1 },
      { origin: A, kind: "changed", changes: 2, lastId },
    ]);
    expect(await tally({ since: NOW + 2, beforeId: lastId })).toMatchObject([{ origin: B }]);
    expect(pathsOf(await history.changes({ ...ALL, origin: A, baseline: false }))).toEqual(["/a", "/b"]);
  });

  test("changes are filtered, and a cursor never goes back", async (t) => {
    const { history } = t.store;
    await t.crawl("/a");
    await t.crawl("/b", NOW + 1);
    await t.crawl("/a", NOW + 2, "New");
    const paths = async (query) => pathsOf(await history.changes({ ...ALL, ...query }));
    expect(await paths({ newestFirst: true, limit: 2 })).toEqual(["/a", "/b"]);
    expect([
      await paths({ kinds: ["changed"] }),
      await paths({ baseline: false }),
      await paths({ since: NOW + 1.5 }),
    ]).toEqual(Array(3).fill(["/a"]));
    expect(await paths({ urlPart: "/B" })).toEqual(["/b"]);
    const lastId = await history.lastChangeId();
    expect(await history.cursor("mail")).toBeNull();
    for (const id of [lastId, 1]) await history.advance("mail", id);
    expect(await history.cursor("mail")).toBe(lastId);
  });

  test("old versions go by count and by prune, and changes stay", async (t) => {
    const { history, upkeep } = t.store;
    const pageId = await t.crawl("/", NOW, "One");
    for (const [n, text] of ["Two", "Three", "Four"].entries()) {
      await t.commit({ keepVersions: 3, visits: [visit(await t.claimOf("/"), NOW + n + 1, text)] });
    }
    const titles = async () => (await history.versionsOf(pageId)).map(({ title }) => title);
    expect(await titles()).toEqual(["Two", "Three", "Four"]);
    const pages = await history.pagesAt(
      [1, 2].map((number) => ({ pageId, number })),
      true,
    );
    expect(pages.map(({ content }) => content?.body.hash)).toEqual([undefined, "hash of Two"]);
    expect(await history.prune(0, 99, { keep: Infinity, before: NOW + DAY })).toMatchObject({ dropped: 2 });
    await upkeep.shrink();
    expect([
      await titles(),
      (await t.store.pages.bodies(0, 9)).length,
      (await history.changesOf(pageId)).length,
    ]).toEqual([["Four"], 1, 4]);
  });

  test("a hint moves a page that was visited before its date, unless the site's dates are doubted", async (t) => {
    await t.crawl("/", NOW, "Home", { rule: "never" });
    await t.nextRun();
    const staleAfter = async (modifiedAt: number, doubtedUntil: number) => {
      const notes = [{ originId: await t.originId(), notes: "{}", doubtedUntil }];
      await t.commit({ notes, hints: { pages: [{ url: `${A}/`, modifiedAt }], rule: "forced", now: NOW + 9 } });
      return t.stale(NOW + 9);
    };
    expect([await staleAfter(NOW - 1, 0), await staleAfter(NOW + 1, NOW + DAY), await staleAfter(NOW + 1, 0)]).toEqual([
      [],
      [],
      ["/"],
    ]);
  });

  test("assets and external links are handed out for a check, and its answer is part of their record", async (t) => {
    const { urls } = t.store;
    await t.seed(["/"]);
    const home = await t.claimOf("/");
    await t.commit({
      checksExternal: true,
      found: [found("/outside", 1, { skip: "out-of-scope", foundOn: home.id })],
      assets: [{ url: `${A}/logo`, depth: 1, foundOn: home.id, hops: 0, kind: "asset", isFile: false }],
      visits: [{ ...visit(home, NOW, "Home"), links: [`${A}/outside`], assets: [`${A}/logo`] }],
    });
    const due = async (now: number) => (await t.claim({ timetable: timetable(now) })).checks;
    const ids = (await due(NOW)).map(({ id }) => id);
    expect(await urls.graph.stored(0, 9)).toEqual([{ id: home.id, targets: ids }]);
    await t.commit({
      checks: ids.map((id, n) => ({
        id,
        at: NOW,
        status: n ? 404 : 200,
        redirectTo: null,
        failure: n ? { kind: "http", message: "HTTP 404" } : null,
      })),
    });
    expect([await due(NOW + 1), pathsOf(await due(NOW + DAY))]).toEqual([[], ["/outside", "/logo"]]);
    expect(only(await urls.list("troubled", 0, 9))).toMatchObject({
      role: "asset",
      status: 404,
      errorKind: "http",
      isChecked: true,
      isSeed: false,
    });
    expect(pathsOf(await urls.list("skipped", 0, 9))).toEqual(["/outside"]);
    expect(await urls.url(`${A}/`)).toMatchObject({ isSeed: true, isLive: true, hasBody: true, askedAt: NOW });
    expect(await t.store.history.versionsAfter(0, 9)).toEqual([
      { id: await t.store.history.lastVersionId(), pageId: home.id },
    ]);
  });
}
