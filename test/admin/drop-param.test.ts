import { expect, test, vi } from "vitest";
import { applyRules } from "../../src/admin/rescope.js";
import { DAY, links, redirect } from "../support/crawl.js";
import { startSite } from "../support/site.js";
import { all, before, changeLines, mirrored, onEachStore, rulesOf, workerOn } from "./support.js";

const page = (word: string): string => `<title>${word}</title><p>All about the ${word}.</p>`;
const VARIANTS = ["/a?ref=1", "/b?ref=1", "/b?ref=2", "/c?n=1&ref=1"];
const ROUTES = { "/": links("/a", ...VARIANTS), "/a": page("auk"), "/b": page("bittern"), "/c": page("crane") };
const PLAIN = ["/", "/a", "/b", "/c?n=1"];

onEachStore((start) => {
  async function crawled() {
    const [site, crawler] = [await startSite(ROUTES), await start()];
    await crawler.crawl({ seeds: [site.url()] });
    site.takePages();
    return { site, crawler, paths: async () => Object.keys(await crawler.records(site)).sort() };
  }

  test.each(["flag", "config set", "config file"])("known URLs give way to a name from a %s", async (way) => {
    const { site, crawler, paths } = await crawled();
    await crawler.config.set("config", crawler.write("c.toml", ""));
    expect([await mirrored(crawler), (await crawler.search("bittern")).length]).toEqual([6, 2]);
    if (way === "config set") await crawler.config.set("drop-param", "ref");
    if (way === "config file") crawler.write("c.toml", 'drop-param = ["ref"]');
    await crawler.crawl(way === "flag" ? { dropParam: "ref" } : {});
    expect([await paths(), await mirrored(crawler), site.takePages()]).toEqual([PLAIN, 4, []]);
    expect(await crawler.search("bittern")).toMatchObject([{ url: site.url("/b") }]);
    expect((await crawler.show(site.url(), { columns: ["links"] })).links).toEqual(
      PLAIN.slice(1).map((path) => site.url(path)),
    );
    await crawler.requeue();
    expect(await crawler.crawl()).toMatchObject({ visited: 4, unchanged: 4 });
    expect([site.takePages(), await crawler.verify()]).toEqual([PLAIN, []]);
  });

  test("the history carries on, and a cursor learns where each page has moved", async () => {
    const { site, crawler } = await crawled();
    const then = crawler.clock.now();
    site.serve({ "/c": page("curlew"), "/a": page("avocet") });
    crawler.clock.skip(DAY + 1000);
    await crawler.crawl();
    await changeLines(crawler, { cursor: "old" });
    await crawler.config.set("drop-param", "ref");
    const moves = VARIANTS.map((path) => `moved ${path}`);
    const news = await all(
      crawler.changes({ cursor: "old", peek: true, diff: true, columns: ["title", "redirectTo"] }),
    );
    expect(news).toContainEqual(expect.objectContaining({ kind: "moved", redirectTo: site.url("/c?n=1") }));
    expect(news).toContainEqual(expect.objectContaining({ kind: "added", title: "curlew" }));
    expect(await changeLines(crawler, { cursor: "old" })).toEqual(["added /b", "added /c?n=1", ...moves]);
    expect((await changeLines(crawler, { cursor: "new" })).filter((line) => line.endsWith("n=1"))).toEqual([
      "added /c?n=1",
      "changed /c?n=1",
    ]);

    expect(await crawler.show(site.url("/c?ref=9&n=1"))).toMatchObject({
      url: site.url("/c?n=1"),
      history: [{ kind: "added" }, { kind: "changed" }],
    });
    expect(await crawler.show(site.url("/c?n=1"), { at: then })).toMatchObject({ title: "crane" });
    expect(await crawler.show(site.url("/a?ref=1"), { at: then })).toMatchObject({
      url: site.url("/a?ref=1"),
      title: "auk",
    });
    expect(await crawler.why(site.url("/a?ref=1"))).toMatchObject({
      url: site.url("/a"),
      stage: "crawled",
      explanation: expect.stringContaining("--drop-param"),
    });
    expect(await crawler.forget("/a$")).toMatchObject({ pages: 2, versions: 4 });
  });

  test("queued, skipped, missing and checked URLs give way too", async () => {
    const outside = await startSite({ "/out": "there" });
    const site = await startSite({ "/": links("/lost?ref=1", "/no?ref=1", outside.url("/out?ref=1")), "/q": "queued" });
    const crawler = await start();
    await crawler.crawl({ seeds: [site.url()], exclude: "/no", checkExternal: true });
    await crawler.seeds.add([site.url("/q?ref=1")]);
    for (const each of [site, outside]) each.takePages();
    await crawler.crawl({ dropParam: "ref" });
    expect([[...new Set(site.takePages())], outside.takePages()]).toEqual([["/lost", "/q"], ["/out"]]);
    expect(await all(crawler.report("broken"))).toMatchObject([{ url: site.url("/lost"), linkedFrom: [site.url()] }]);
    expect([await changeLines(crawler), await crawler.verify()]).toEqual([["added /", "added /q"], []]);
  });

  test("a seed and the target of its redirect lose the parameter, and stay roots", async () => {
    const site = await startSite({ "/home": links("/a"), "/a": page("auk") });
    const old = await startSite({ "/": redirect(site.url("/home?ref=1"), 301), "/listed": "listed" });
    const crawler = await start();
    const seeds = [`${old.url("/?ref=1")} priority=3`];
    await crawler.config.set("seeds", crawler.write("list.txt", old.url("/listed?ref=1")));
    await crawler.crawl({ seeds, include: "/a" });
    await crawler.config.set("drop-param", "ref");
    crawler.write("list.txt", `# edited\n${old.url("/listed?ref=1")}`);
    for (const each of [site, old]) each.takePages();
    await crawler.requeue();
    await crawler.crawl({ seeds });
    expect([old.takePages(), site.takePages()]).toEqual([
      ["/", "/listed"],
      ["/a", "/home"],
    ]);
    expect(
      (await all(crawler.seeds.list()))
        .map(({ url, priority }) => [url, priority])
        .sort((a, b) => String(a).localeCompare(String(b))),
    ).toEqual([
      [old.url(), 3],
      [old.url("/listed"), null],
    ]);
    expect(await crawler.seeds.remove([old.url("/listed?ref=1")])).toEqual([old.url("/listed")]);
    expect(await crawler.verify()).toEqual([]);
  });

  test("a URL that the plain one is known to redirect to stays the page", async () => {
    const site = await startSite({ "/": links("/a"), "/a": redirect("/a?ref=1"), "/a?ref=1": page("auk") });
    const crawler = await start();
    await crawler.crawl({ seeds: [site.url()] });
    await crawler.requeue();
    expect(await crawler.crawl({ dropParam: "ref" })).toMatchObject({ visited: 3, failed: 0 });
    expect(await crawler.show(site.url("/a?ref=1"))).toMatchObject({ title: "auk" });
    expect(await changeLines(crawler)).toEqual(["added /", "added /a?ref=1"]);
  });

  test.each([
    ["a new page", "/", false],
    ["a new seed", "/a", false],
    ["a page that has given way", "/", true],
    ["a seed that has given way", "/a?ref=1", true],
  ])("a site that sends the plain URL of %s back to the parameter keeps its page", async (_, seed, isKnown) => {
    const site = await startSite({ "/": links("/a?ref=1"), "/a": redirect("/a?ref=1"), "/a?ref=1": page("auk") });
    const crawler = await start();
    if (isKnown) await crawler.crawl({ seeds: [site.url(seed)] });
    await crawler.config.set("drop-param", "ref");
    for (let run = 0; run < 3; run++) {
      site.takePages();
      await crawler.requeue();
      await crawler.crawl({ seeds: [site.url(seed)] });
      expect(site.takePages().filter((path) => path !== "/")).toEqual(["/a", "/a?ref=1"]);
    }
    expect((await crawler.records(site))["/a?ref=1"]).toMatchObject({ state: "ok", title: "auk" });
    expect(await crawler.verify()).toEqual([]);
  });

  test("a new target of a seed's redirect is never requested with the parameter", async () => {
    const site = await startSite({ "/": redirect("/home?ref=1", 301), "/home": page("auk") });
    await (await start()).crawl({ seeds: [site.url()], dropParam: "ref" });
    expect(site.takePages()).toEqual(["/", "/home"]);
  });

  test("a variant that gives way while it is being fetched is not stored again", async () => {
    const { site, crawler, paths } = await crawled();
    await crawler.requeue({ pattern: "/c" });
    site.serve({
      "/c?n=1&ref=1": async () => {
        await crawler.config.set("drop-param", "ref");
        await vi.waitFor(async () => expect(await paths()).toEqual(PLAIN), 10_000);
        return page("crane");
      },
    });
    await crawler.crawl();
    expect([await paths(), await crawler.verify()]).toEqual([PLAIN, []]);
  });

  test.each(["merge", "relink"] as const)(
    "cut off before %s it carries on, and then a start reads no URL",
    async (step) => {
      const { site, crawler, paths } = await crawled();
      const { handle, store } = await workerOn(crawler);
      const rules = rulesOf(store, { dropParam: "ref" });
      before(store.aside, step, () => Promise.reject(new Error("cut off")));
      await expect(applyRules(store, rules)).rejects.toThrow("cut off");
      await crawler.crawl({ dropParam: "ref" });
      expect([await paths(), await crawler.verify()]).toEqual([PLAIN, []]);
      expect(await all(crawler.linksTo(site.url("/b")))).toEqual([site.url()]);
      // This looks at the plain URLs that have been added.
      await crawler.crawl();
      const reads = [vi.spyOn(store.aside, "urls"), vi.spyOn(store.aside, "relink")];
      await handle.crawl({});
      for (const read of reads) expect(read).not.toHaveBeenCalled();
    },
  );

  test("once the name is unset, the variants are pages again", async () => {
    const { site, crawler, paths } = await crawled();
    await crawler.config.set("drop-param", "ref");
    await crawler.config.unset("drop-param");
    await crawler.crawl();
    expect([site.takePages(), await paths()]).toEqual([VARIANTS, [...PLAIN, ...VARIANTS].sort()]);
    expect([await mirrored(crawler), await crawler.verify()]).toEqual([8, []]);
  });
});
