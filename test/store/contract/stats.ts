import { expect } from "vitest";
import type { UrlQuery } from "../../../src/store/stats.js";
import { A, B, DAY, found, NOW, pathsOf, timetable, visit } from "./bench.js";
import type { ContractTest } from "./types.js";

const ALL: UrlQuery = { stage: "any", timetable: timetable(NOW), afterId: 0, limit: 99 };

const CAFES = ["/caf%C3%A9", "/CAF%c3%89", "/cafe%CC%81"];
const SPACED = ["/New%20York", "/q?new+york", "/New_York", "/new-york"];
const MOSCOW = `/${encodeURIComponent("Москва_Сити")}`;
const BOOKS = "https://xn--bcher-kva.test/a";
/** What is typed, and the URLs that it finds. */
// biome-ignore format: a few cases a line
const TYPED: [string, string[]][] = [
  ["café", CAFES], ["CAFÉ", CAFES], ["cafe\u0301", CAFES], ["caf%C3%A9", CAFES], ["caf%c3", [...CAFES.slice(0, 2), "/caf%C3%A8"]],
  ["\u00a0 café\t\n", CAFES], [`<${A}/café>`, CAFES], [`“${A}/café”`, CAFES], ["caf%E9", ["/caf%E9"]],
  ["new york", SPACED], ["new \u00a0york", SPACED], ["new_york", ["/New_York"]], ["new%20york", ["/New%20York"]],
  ["мосКВА сити", [MOSCOW]], ["масква", []], ["ΟΔΌΣ", [`/${encodeURIComponent("οδός")}`]],
  ["c++ (lang)", ["/C%2B%2B_%28lang%29"]], ["C#", ["/C%23"]], ["'; --", []], ["\0x\0y", []], ["^", []],
  ["Help:Q&A", ["/Help:Q&A", "/Help:Q%26A", "/?title=Help%3AQ%26A"]], ["100% wool", ["/100%25_wool"]],
  ["BÜCHER.test", [BOOKS]], ["bücher", [BOOKS]], ["HTTPS://Bücher.test:443/a", [BOOKS]], ["bücher.test:443", [BOOKS]],
  ["http://c.test:80", ["http://c.test:8080/"]], ["https://me:secret@bücher.test/a", [BOOKS]],
  [`${A}/doc#intro`, ["/doc"]], ["/doc#", ["/doc"]], ["doc#intro", ["/doc"]], [`${A}/doc;jsessionid=1`, ["/doc", "/doc?id=1"]],
  [`${A}/doc?utm_source=x`, ["/doc"]], ["/doc?ref=x&id=1#top", ["/doc?id=1"]], ["?utm_source=x", []],
  [`${A}/app#/knots`, ["/app#/knots"]], [`${A}/app#/knots#top`, ["/app#/knots"]], ["#/kn", ["/app#/knots"]],
  [`${A}/app#/sails`, ["/app"]], ["한".repeat(9000), []],
  [Array.from({ length: 400 }, (_, n) => String.fromCodePoint(0x100 + n)).join(""), []],
];
const NEAR_MISSES = ["/cafe", "/newyork", "/new/york", "/c"];

export function statsTests(test: ContractTest): void {
  test("URLs are found by what a person types or pastes", async (t) => {
    const paths = new Set([...TYPED.flatMap(([, urls]) => urls), ...NEAR_MISSES]);
    await t.find(...Array.from(paths, (path) => found(path)));
    for (const [part, urls] of TYPED) {
      const rows = await t.store.stats.urls({ ...ALL, part, dropParams: ["ref"] });
      expect(pathsOf(rows), part.slice(0, 50)).toEqual(urls);
    }
  });

  test("pages are found by their present titles too, in one order with the rest", async (t) => {
    const titles = {
      "/1": "ÉTÉ 100%",
      "/%C3%A9t%C3%A9": "Été",
      "/3": "Hiver",
      "/4": "L'e\u0301te\u0301",
      "/5/%C3%A9t%C3%A9": "x",
    };
    const retitle = async (path: string, title: string, at: number) => {
      const { content, ...rest } = visit(await t.claimOf(path), at, title);
      await t.commit({ visits: [{ ...rest, content: content && { ...content, title } }] });
    };
    await t.find(...Object.keys(titles).map((path) => found(path)));
    for (const [path, title] of Object.entries(titles)) await retitle(path, title, NOW);
    const list = (query: Partial<UrlQuery>) => t.store.stats.urls({ ...ALL, part: "été", ...query });
    const hits = Object.keys(titles).filter((path) => path !== "/3");
    for (const query of [{}, { stage: "ok" }, { status: 200 }] as const)
      expect(pathsOf(await list(query))).toEqual(hits);
    const first = await list({ limit: 2 });
    expect(pathsOf([...first, ...(await list({ limit: 2, afterId: first[1]?.id ?? 0 }))])).toEqual(hits);
    expect([pathsOf(await list({ part: "0%" })), await list({ part: "h_ver" })]).toEqual([["/1"], []]);
    await t.crawl("/1", NOW + DAY, "Another");
    expect(pathsOf(await list({}))).toEqual(hits.slice(1));
  });

  test("URLs are listed by status, reason, failure, role, place and being due", async (t) => {
    await t.crawl("/d/a");
    await t.crawl("/d/?to=/x/", NOW + DAY, "Form", { ownRole: "tool" });
    await t.crawl("/d/e/?to=/x", NOW + DAY, null, {
      state: "failed",
      status: 200,
      error: "a wall",
      errorKind: "blocked",
    });
    await t.crawl("/D/down", NOW + DAY, null, { state: "failed", status: null });
    await t.find(found("/d/waiting"), found("/left", 1, { skip: "excluded" }), found("/far", 9, { skip: "too-deep" }));
    const cases: [Partial<UrlQuery>, string[]][] = [
      [{ status: 200, troubled: true }, ["/d/e/?to=/x"]],
      [{ status: null }, ["/D/down"]],
      [{ reason: "too-deep" }, ["/far"]],
      [{ errorKinds: ["blocked", "dns"] }, ["/d/e/?to=/x"]],
      [{ errorKinds: ["http"] }, ["/D/down"]],
      [{ role: "content" }, ["/d/a"]],
      [{ role: "tool" }, ["/d/?to=/x/"]],
      [{ role: "copy" }, []],
      [{ under: `${A}/d/` }, ["/d/a", "/d/?to=/x/", "/d/e/?to=/x", "/d/waiting"]],
      [{ stage: "crawled", folder: `${A}/d/` }, ["/d/a", "/d/?to=/x/"]],
      [{ stage: "due", timetable: timetable(NOW + DAY) }, ["/d/a"]],
    ];
    for (const [query, urls] of cases) expect(pathsOf(await t.store.stats.urls({ ...ALL, ...query }))).toEqual(urls);
  });

  test("URLs are listed by stage and by text, and troubles by status", async (t) => {
    await t.crawl("/Ok_1");
    await t.crawl("/okay1");
    await t.crawl("/moved", NOW, null, { state: "redirect", status: 301, redirectTo: `${A}/` });
    await t.crawl("/lost", NOW, null, { state: "missing", status: 404 });
    await t.crawl(`${B}/down`, NOW, null, { state: "failed", status: null });
    await t.find(found("/waiting"), found("/left", 1, { skip: "excluded" }));
    const list = async (stage, part = "", afterId = 0) =>
      pathsOf(await t.store.stats.urls({ ...ALL, stage, part, afterId }));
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
