import { expect } from "vitest";
import { B, type Bench, DAY, found, HOUR, NOW, pathsOf, timetable } from "./bench.js";
import type { ContractTest } from "./types.js";

async function fillQueue(t: Bench): Promise<void> {
  await t.find(found("/2a", 2), found("/1a", 1), found("/3a", 3), found("/2b", 2), found("/3b", 3), found(`${B}/`));
  await t.find(found("/target", 4, { hops: 1 }));
  await t.seed(["/"]);
}

export function claimTests(test: ContractTest): void {
  test("breadth first: seeds, targets of redirects, then by depth in the order found", async (t) => {
    await fillQueue(t);
    expect(await t.queue()).toEqual(["/", "/target", "/1a", "/2a", "/2b", "/3a", "/3b"]);
  });

  test("depth first: seeds, targets of redirects, then the deepest in the order found", async (t) => {
    await fillQueue(t);
    expect(await t.queue({ order: "dfs" })).toEqual(["/", "/target", "/3a", "/3b", "/2a", "/2b", "/1a"]);
  });

  test("a claim passes over what is held, and takes nothing out of the queue", async (t, openAgain) => {
    await fillQueue(t);
    const held = new Set([(await t.claimOf("/")).id, (await t.claimOf("/3a")).id]);
    expect(await t.queue({ held, limit: 2 })).toEqual(["/target", "/1a"]);
    expect(await t.queue({ held, limit: 3, order: "dfs" })).toEqual(["/target", "/3b", "/2a"]);
    expect(await (await openAgain()).pages.counts()).toMatchObject({ queued: 8 });
  });

  test("pages fall due by their bucket's cutoff, oldest first", async (t) => {
    await t.crawl("/late", NOW + HOUR);
    await t.crawl("/early", NOW);
    await t.crawl("/hourly", NOW, "Hourly", { rule: "hourly" });
    await t.crawl("/never", NOW, "Never", { rule: "never" });
    expect(await t.stale(NOW + HOUR - 1)).toEqual([]);
    expect(await t.stale(NOW + HOUR)).toEqual(["/hourly"]);
    expect((await t.stale(NOW + 2 * DAY)).filter((path) => path !== "/hourly")).toEqual(["/early", "/late"]);
    expect((await t.claim()).stale).toEqual([]);
  });

  test("a page is due only once both its run and its visit are old enough", async (t) => {
    await t.crawl("/prompt", NOW);
    await t.crawl("/slow", NOW + HOUR, "Slow", { runAt: NOW });
    expect(await t.stale(NOW + DAY)).toEqual(["/prompt"]);
  });

  test("a stale claim tells of the last visit and the last good version", async (t) => {
    await t.crawl("/page", NOW, "One");
    await t.crawl("/page", NOW + DAY, "Two", { etag: '"2"', lastModified: "yesterday" });
    expect((await t.claimOf("/page")).previous).toMatchObject({
      etag: '"2"',
      lastModified: "yesterday",
      version: 2,
      visits: 2,
      firstCrawledAt: NOW,
      lastCrawledAt: NOW + DAY,
      fingerprint: "fingerprint of Two",
      digest: "digest of Two",
      extraction: "plain",
      laps: 0,
    });
  });

  test("each bucket gives no more than the limit, whatever is held", async (t) => {
    const ids = [];
    for (let n = 0; n < 5; n++) ids.push(await t.crawl(`/${n}`, NOW + n));
    await t.crawl("/hourly", NOW, "Hourly", { rule: "hourly" });
    const held = new Set([ids[0] ?? 0, 9998, 9999]);
    const { stale } = await t.claim({ limit: 2, held, timetable: timetable(NOW + 2 * DAY) });
    expect(pathsOf(stale).sort()).toEqual(["/1", "/2", "/hourly"]);
  });

  test("a run does not get a page twice, unless it was made due by hand", async (t) => {
    const id = await t.crawl("/page");
    expect(await t.stale(NOW + DAY, t.runId)).toEqual([]);
    expect(await t.stale(NOW + DAY, t.runId + 1)).toEqual(["/page"]);
    await t.store.sweep.place([{ id, skip: null, rule: "forced" }]);
    expect(await t.stale(NOW, t.runId)).toEqual(["/page"]);
  });

  test("a visit dated in the future is due once the clock is put right", async (t) => {
    await t.crawl("/future", NOW + 400 * DAY);
    await t.crawl("/present", NOW);
    expect(await t.stale(NOW)).toEqual([]);
    await t.store.runs.forgetFuture(NOW);
    expect(await t.stale(NOW)).toEqual(["/future"]);
  });

  test("the backlog counts queued and due pages up to a limit", async (t) => {
    await t.crawl("/daily");
    await t.crawl("/hourly", NOW, "Hourly", { rule: "hourly" });
    await t.find(found("/1"), found("/2"));
    const originId = await t.originId();
    const backlog = (now: number, limit: number) => t.store.frontier.backlog(originId, timetable(now), limit);
    expect([await backlog(NOW, 9), await backlog(NOW + HOUR, 9), await backlog(NOW + DAY, Infinity)]).toEqual([
      2, 3, 4,
    ]);
    expect([await backlog(NOW + DAY, 1), await backlog(NOW + DAY, 3)]).toEqual([1, 3]);
  });
}
