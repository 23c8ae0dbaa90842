import { expect } from "vitest";
import { A, B, DAY, found, NOW, only, pathsOf, visit } from "./bench.js";
import type { ContractTest } from "./types.js";

export function commitTests(test: ContractTest): void {
  test("URLs are the same only if they are the same to the last character", async (t) => {
    const long = `/${"x".repeat(8000)}`;
    const paths = ["/a", "/A", "/a/", "/a?", "/%61", "/a?x=1&y=2", "/a?y=2&x=1", "/'; --", `${long}1`, `${long}2`];
    const first = await t.commit({ found: paths.map((path) => found(path)) });
    const again = await t.commit({ found: paths.map((path) => found(path)) });
    expect([first.queued, again.queued]).toEqual([paths.length, 0]);
    expect(first.found.every(({ isNew }) => isNew)).toBe(true);
    expect(again.found).toEqual(first.found.map((known) => ({ ...known, isNew: false })));
    expect(await t.queue()).toEqual(paths);
  });

  test("a visit is stored, queues its links and leaves the queue", async (t) => {
    await t.seed(["/"]);
    const claim = await t.claimOf("/");
    const links = [found("/next", 1, { foundOn: claim.id }), found(`${B}/`, 1, { skip: "out-of-scope" })];
    const result = await t.commit({
      found: links,
      visits: [{ ...visit(claim, NOW, "Home"), links: [...links.map(({ url }) => url), claim.id] }],
    });
    expect(result).toMatchObject({ queued: 1, trapped: 0, lowered: false, woken: new Map([[claim.originId, false]]) });
    expect(await t.queue()).toEqual(["/next"]);
    expect(await t.store.pages.links(claim.id)).toEqual([`${A}/next`, `${B}/`, `${A}/`]);
    expect(await t.store.pages.counts()).toEqual({ seeds: 1, queued: 1, crawled: 1, failed: 0, skipped: 1 });
  });

  test("a crawled page is not queued by being found again", async (t) => {
    await t.crawl("/page");
    expect((await t.commit({ found: [found("/page", 1), found("/other")] })).queued).toBe(1);
    expect(await t.queue()).toEqual(["/other"]);
  });

  test("committing a batch again changes nothing, even after a later visit", async (t) => {
    await t.seed(["/"]);
    const batch = {
      found: [found("/next")],
      visits: [{ ...visit(await t.claimOf("/"), NOW, "One"), links: [`${A}/next`] }],
    };
    const state = async () => [await t.store.pages.page(`${A}/`), await t.store.pages.counts(), await t.queue()];
    await t.commit(batch);
    const once = await state();
    await t.commit(batch);
    expect(await state()).toEqual(once);
    await t.crawl("/", NOW + DAY, "Two");
    const later = await state();
    await t.commit(batch);
    expect(await state()).toEqual(later);
  });

  test("a commit that fails leaves nothing behind", async (t) => {
    await t.seed(["/"]);
    const good = visit(await t.claimOf("/"), NOW, "Home");
    const before = await t.store.pages.counts();
    await expect(
      t.commit({ found: [found("/next")], visits: [{ ...good, links: [`${A}/not-found`] }] }),
    ).rejects.toThrow();
    expect(await t.store.pages.counts()).toEqual(before);
    expect(await t.store.pages.bodies(0, 10)).toEqual([]);
    expect(await t.queue()).toEqual(["/"]);
    expect((await t.commit({ found: [found("/next")], visits: [good] })).queued).toBe(1);
  });

  test("commits that overlap, on one connection or two, lose nothing", async (t, openAgain) => {
    const other = await openAgain();
    const how = { source: "command", scopeVersion: null, reach: "host", at: NOW } as const;
    const writes = Array.from({ length: 10 }, (_, n) => [
      t.find(found(`/${n}`), found("/shared")),
      other.seeds.add([{ url: `${A}/seed${n}`, priority: null, everyMs: null }], how),
    ]);
    await Promise.all(writes.flat());
    expect(await other.pages.counts()).toMatchObject({ seeds: 10, queued: 21 });
  });

  test("depth only falls, and takes the page's place and finder with it", async (t) => {
    const [near = 0, far = 0] = await t.find(found("/near", 1), found("/far", 3));
    const [id = 0] = await t.find(found("/page", 4, { foundOn: far }));
    expect(only((await t.commit({ found: [found("/page", 7, { foundOn: near })] })).found).depth).toBe(4);
    expect(await t.store.pages.foundOn([id, near])).toEqual([`${A}/far`, null]);
    expect(only((await t.commit({ found: [found("/page", 2, { foundOn: near })] })).found).depth).toBe(2);
    expect(await t.store.pages.foundOn([id])).toEqual([`${A}/near`]);
    expect(await t.queue()).toEqual(["/near", "/page", "/far"]);
  });

  test("a crawled page whose depth fell is offered until its lowest depth is passed on", async (t) => {
    const [child = 0] = await t.find(found("/child", 6), found("/page", 5));
    const claim = await t.claimOf("/page");
    await t.commit({ visits: [{ ...visit(claim, NOW, "Page"), links: [child] }] });
    expect((await t.commit({ found: [found("/page", 3)] })).lowered).toBe(true);
    expect(await t.store.frontier.lowered(10)).toEqual([
      { id: claim.id, depth: 3, links: [`${A}/child`], redirectTo: null },
    ]);
    await t.find(found("/page", 2));
    await t.commit({ relaxed: [{ id: claim.id, depth: 3 }] });
    expect(await t.store.frontier.lowered(10)).toMatchObject([{ depth: 2 }]);
    await t.commit({ relaxed: [{ id: claim.id, depth: 2 }] });
    expect(await t.store.frontier.lowered(10)).toEqual([]);
  });

  test("a depth that fell while the page was being fetched is passed on too", async (t) => {
    await t.find(found("/page", 5));
    const claim = await t.claimOf("/page");
    await t.find(found("/page", 1));
    expect((await t.commit({ visits: [visit(claim, NOW, "Page")] })).lowered).toBe(true);
    expect(await t.store.frontier.lowered(10)).toMatchObject([{ id: claim.id, depth: 1 }]);
  });

  test("an outlink lifts only the skips that it cures", async (t) => {
    const reasons = ["too-deep", "trap", "robots", "excluded", "out-of-scope", "private-address"] as const;
    await t.find(found("/"), ...reasons.map((skip) => found(`/${skip}`, 5, { skip })));
    expect((await t.commit({ found: reasons.map((skip) => found(`/${skip}`, 2)) })).queued).toBe(2);
    expect(await t.queue()).toEqual(["/", "/too-deep", "/trap"]);
  });

  test("a crawled page whose skip is lifted returns to its bucket, and not to the queue", async (t) => {
    const id = await t.crawl("/page");
    await t.store.sweep.place([{ id, skip: "too-deep", rule: null }]);
    expect((await t.commit({ found: [found("/page", 1)] })).queued).toBe(0);
    expect([await t.queue(), await t.stale(NOW + DAY)]).toEqual([[], ["/page"]]);
  });

  test("only a URL that is still doubtful is cut, and only a trusted outlink brings it back", async (t) => {
    const doubtful = { doubtful: true };
    const first = await t.commit({ found: [found("/cut", 1, doubtful), found("/cleared", 1, doubtful)] });
    expect(first.found.map(({ settled }) => settled)).toEqual([false, false]);
    await t.find(found("/cleared"), found("/cut", 1, doubtful));
    expect((await t.commit({ cuts: first.found.map(({ id }) => id) })).trapped).toBe(1);
    await t.find(found("/cut", 1, doubtful));
    expect(await t.queue()).toEqual(["/cleared"]);
    await t.find(found("/cut"));
    expect(await t.claimOf("/cut")).toMatchObject({ doubtful: false });
  });

  test("a failure keeps the last good version and its links, and is counted while it lasts", async (t) => {
    const [other = 0] = await t.find(found("/other"), found("/page"));
    const claim = await t.claimOf("/page");
    await t.commit({ visits: [{ ...visit(claim, NOW, "Good"), links: [other] }] });
    await t.crawl("/page", NOW + DAY, null, { state: "failed", status: 500, error: "HTTP 500" });
    expect(await t.store.pages.page(`${A}/page`)).toMatchObject({
      state: "failed",
      content: { title: "Good", at: NOW },
    });
    expect(await t.store.pages.links(claim.id)).toEqual([`${A}/other`]);
    expect(await t.store.pages.counts()).toMatchObject({ crawled: 1, failed: 1 });
    await t.commit({ visits: [{ ...visit(await t.claimOf("/page"), NOW + 2 * DAY, null), links: [] }] });
    expect(await t.store.pages.links(claim.id)).toEqual([]);
    expect(await t.store.pages.counts()).toMatchObject({ crawled: 1, failed: 0 });
  });

  test("a body is stored once, and for as long as any version has it", async (t) => {
    const bodies = async () => (await t.store.pages.bodies(0, 10)).map(({ pack }) => Buffer.from(pack.data).toString());
    await t.crawl("/1", NOW, "Same");
    await t.crawl("/2", NOW, "Same");
    await t.crawl("/1", NOW + DAY, "In place", { version: 1 });
    expect(await bodies()).toEqual(["Same", "In place"]);
    await t.crawl("/2", NOW + DAY, "In place", { version: 1 });
    await t.crawl("/2", NOW + 2 * DAY, "Next");
    expect(await bodies()).toEqual(["Same", "In place", "Next"]);
    await t.store.history.prune(0, 10, { keep: 1, before: 0 });
    await t.crawl("/1", NOW + 2 * DAY, "Last");
    await t.store.history.prune(0, 10, { keep: 1, before: 0 });
    expect(await bodies()).toEqual(["Next", "Last"]);
  });

  test("a page on a redirect loop is asked again first, and then fails", async (t) => {
    await t.crawl("/loop", NOW, null, { state: "redirect", status: 302, redirectTo: `${A}/loop` });
    expect(await t.store.frontier.redirects([`${A}/unknown`, `${A}/loop`])).toEqual([null, `${A}/loop`]);
    const { woken } = await t.commit({ laps: [{ url: `${A}/loop`, laps: 2, rule: "forced" }] });
    expect([...woken.values()]).toEqual([true]);
    expect(await t.claimOf("/loop")).toMatchObject({ leads: true, previous: { laps: 2 } });
    await t.commit({ loops: [{ url: `${A}/loop`, failure: { kind: "redirect", message: "redirect loop" } }] });
    expect(await t.store.pages.page(`${A}/loop`)).toMatchObject({
      state: "failed",
      error: "redirect loop",
      errorKind: "redirect",
    });
    expect(pathsOf(await t.store.sweep.requeueable(0, 10, true))).toEqual(["/loop"]);
  });

  test("robots.txt, cookies and families are kept, and an empty family is deleted", async (t) => {
    await t.seed(["/"]);
    const originId = await t.originId();
    expect(await t.store.frontier.state(originId, "a.test")).toEqual({
      robots: null,
      notes: null,
      cookies: null,
      families: [],
    });
    const family = { shape: "/cal?", dry: 7, numbered: 0, fromDepth: -1, marks: [5, -6] };
    const robots = { readAt: NOW, state: "found", body: Buffer.from([0, 255]) } as const;
    await t.commit({ robots: [{ originId, robots: { readAt: 1, state: "none", body: null } }] });
    await t.commit({ robots: [{ originId, robots }] });
    expect(await t.store.frontier.storedHost(A, "a.test")).toEqual({ politeness: null, robots: robots.body });
    expect(await t.store.frontier.storedHost("https://new.test", "new.test")).toEqual({
      politeness: null,
      robots: null,
    });
    await t.commit({ families: [{ originId, family }], cookies: [{ domain: "a.test", cookies: "jar" }] });
    expect(await t.store.frontier.state(originId, "a.test")).toEqual({
      notes: null,
      robots,
      cookies: "jar",
      families: [family],
    });
    await t.commit({ families: [family, { ...family, dry: 0 }].map((each) => ({ originId, family: each })) });
    expect((await t.store.frontier.state(originId, "b.test")).families).toEqual([]);
  });
}
