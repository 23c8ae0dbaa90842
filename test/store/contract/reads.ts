import { expect } from "vitest";
import type { FailureKind } from "../../../src/model/failure.js";
import { all } from "../../support/history.js";
import { A, B, content, DAY, found, HOUR, NOW, pathsOf, timetable, visit } from "./bench.js";
import type { ContractTest } from "./types.js";

const ALL = { afterId: 0, limit: 100, bodies: false };

export function readTests(test: ContractTest): void {
  test("an empty store reads as empty", async ({ store: { pages } }) => {
    expect(await pages.counts()).toEqual({ seeds: 0, queued: 0, crawled: 0, failed: 0, skipped: 0 });
    expect([await pages.pages(ALL), await pages.origins(9), await pages.links(1), await pages.bodies(0, 9)]).toEqual([
      [],
      [],
      [],
      [],
    ]);
    expect(await pages.page(`${A}/`)).toBeNull();
  });

  test("a page reads back as it was committed", async (t) => {
    const text = "Ünïcödé 日本語 😀 '; DROP TABLE url; --";
    await t.find(found("/page", 2, { foundOn: await t.crawl("/parent") }));
    const sent = visit(await t.claimOf("/page"), NOW, text);
    await t.commit({ visits: [sent] });
    expect(await t.store.pages.page(`${A}/page`)).toMatchObject({
      ...sent.crawled,
      id: sent.id,
      url: `${A}/page`,
      depth: 2,
      foundOn: `${A}/parent`,
      content: { ...content(text), number: 1, at: NOW },
    });
  });

  test("pages come in order of id, with bodies only if those are asked for", async (t) => {
    const first = await t.crawl("/1");
    await t.crawl("/2", NOW, "");
    await t.crawl("/missing", NOW, null, { state: "missing", status: 404 });
    await t.find(found("/queued"));
    expect(await t.store.pages.pages({ ...ALL, limit: 1 })).toMatchObject([{ id: first, content: { body: null } }]);
    expect(await t.store.pages.pages({ ...ALL, afterId: first, bodies: true })).toMatchObject([
      { url: `${A}/2`, content: content("") },
      { url: `${A}/missing`, content: null },
    ]);
  });

  test("reading in pages misses none, however large their bodies", async (t) => {
    await t.find(found("/0"), found("/1"), found("/2"), found("/3"));
    const visits = (await t.claim()).queued.map((claim) => visit(claim, NOW, claim.url));
    visits.forEach(({ content }, n) => Object.assign(content?.body?.pack ?? {}, { size: n % 2 ? 1e8 : 1 }));
    await t.commit({ visits });
    const seen = [];
    for (let pages = await t.store.pages.pages({ ...ALL, bodies: true }); pages.length > 0; ) {
      seen.push(pathsOf(pages));
      pages = await t.store.pages.pages({ ...ALL, bodies: true, afterId: pages.at(-1)?.id ?? 0 });
    }
    expect(seen).toEqual([["/0"], ["/1"], ["/2"], ["/3"]]);
  });

  test("pages can be narrowed to those that changed since an instant", async (t) => {
    await t.crawl("/old", NOW);
    await t.crawl("/new", NOW + DAY);
    await t.crawl("/old", NOW + DAY, null);
    await t.crawl("/never", NOW + DAY, null, { state: "failed" });
    const since = async (changedSince: number) => pathsOf(await t.store.pages.pages({ ...ALL, changedSince }));
    expect([await since(NOW + DAY), await since(-5)]).toEqual([["/new"], ["/old", "/new"]]);
  });

  test("links keep their order, however far apart their ids", async (t) => {
    const ids = await t.find(...Array.from({ length: 300 }, (_, n) => found(`/${n}`)));
    const claim = await t.claimOf("/0");
    const order = [299, 1, 200, 199, 0];
    await t.commit({ visits: [{ ...visit(claim, NOW, "Hub"), links: order.map((n) => ids[n] ?? 0) }] });
    expect(await t.store.pages.links(claim.id)).toEqual(order.map((n) => `${A}/${n}`));
  });

  test("redirects come in order, a few at a time, with what a walk along them needs", async (t) => {
    await t.seed(["/seed"]);
    const moved = { state: "redirect", status: 301, redirectTo: `${A}/new` } as const;
    const first = await t.crawl("/seed", NOW, null, moved);
    await t.crawl("/new");
    const loop = await t.crawl("/loop", NOW, null, {
      ...moved,
      state: "failed",
      error: "loops",
      errorKind: "redirect",
    });
    const { graph } = t.store.urls;
    expect([await graph.redirects(0, 1), await graph.redirects(first, 9), await graph.redirects(loop, 9)]).toEqual([
      [{ id: first, url: `${A}/seed`, to: `${A}/new`, isSeed: true, hasError: false }],
      [{ id: loop, url: `${A}/loop`, to: `${A}/new`, isSeed: false, hasError: true }],
      [],
    ]);
  });

  test("tools are told from content", async (t) => {
    const ids = [await t.crawl("/page"), await t.crawl("/edit", NOW, "Edit", { ownRole: "tool" })];
    expect(await t.store.urls.toolsAndCopies([...ids, 999])).toEqual([ids[1]]);
  });

  test("refusals come by origin and kind, with a seed for an example", async (t) => {
    const { refusals } = t.store.urls;
    const refuse = (path: string, at: number, errorKind: FailureKind, status: number) =>
      t.crawl(path, at, null, { state: "failed", status, errorKind, error: `No ${path}`, failingSince: at });
    await refuse("/private", NOW, "sign-in", 401);
    await t.seed(["/seed"]);
    await refuse("/seed", NOW + DAY, "sign-in", 401);
    await refuse("/broken", NOW, "http", 500);
    await t.find(found("/queued"));
    const originId = await t.originId();
    const found401 = { originId, kind: "sign-in", urls: 2, since: NOW, isCheck: false, hasRoot: true };
    expect((await all(refusals.all())).flat()).toMatchObject([
      { ...found401, example: `${A}/seed`, error: "No /seed" },
    ]);
    expect(await refusals.suspects()).toEqual([]);

    await t.nextRun();
    await t.lease();
    await t.release(A, NOW, { failure: { kind: "busy", message: "Later" } });
    expect(await refusals.origins(await refusals.suspects())).toMatchObject([
      { origin: A, crawled: 3, errorKind: "busy", unreached: 4, waiting: `${A}/queued`, forbiddenRoot: null },
    ]);
  });

  test("origins come with their counts, the busiest first, and without those that are only linked to", async (t) => {
    await t.crawl("/failed", NOW, null, { state: "failed" });
    await t.find(
      found("/x", 1, { skip: "excluded" }),
      found(`${B}/`),
      found("http://c.test/", 1, { skip: "out-of-scope" }),
    );
    expect(await t.store.pages.origins(10)).toMatchObject([
      { origin: B, queued: 1, crawled: 0, robots: null, politeness: null },
      { origin: A, queued: 0, crawled: 1, failed: 1, skipped: 1 },
    ]);
  });

  test("due pages are counted by origin", async (t) => {
    await t.crawl("/1");
    await t.crawl("/2");
    await t.crawl(`${B}/`, NOW, "B", { rule: "hourly" });
    const [a, b] = [await t.originId(A), await t.originId(B)];
    expect([...(await t.store.pages.due(timetable(NOW + HOUR)))]).toEqual([[b, 1]]);
    expect((await t.store.pages.due(timetable(NOW + DAY))).get(a)).toBe(2);
  });
}
