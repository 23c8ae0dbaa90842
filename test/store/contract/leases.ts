import { expect } from "vitest";
import { URGENT } from "../../../src/policy/schedule.js";
import { URGENT_AT } from "../../../src/store/frontier.js";
import { A, B, DAY, found, HOUR, NOW, only } from "./bench.js";
import type { ContractTest } from "./types.js";

const C = "http://c.test";

export function leaseTests(test: ContractTest): void {
  test("an origin is leased once until it is released, or until the next run", async (t) => {
    await t.seed(["/"]);
    expect([await t.lease(), await t.lease()]).toEqual([[A], []]);
    await t.release(A, NOW);
    expect(await t.lease()).toEqual([A]);
    await t.nextRun();
    expect(await t.lease()).toEqual([A]);
  });

  test("origins go by priority, then level", async (t) => {
    await t.seed([`${A}/`, `${B}/`, `${C}/`]);
    const hostSeeds: Record<string, object> = { "b.test": { level: 0 }, "c.test": { priority: 1 } };
    const unranked = await t.store.sweep.unranked(10);
    await t.store.sweep.rank(
      unranked.map(({ originId, host }) => ({ originId, priority: 0, level: 1, ...hostSeeds[host] })),
    );
    expect(await t.store.sweep.unranked(10)).toEqual([]);
    expect(await t.lease(NOW, 10, 1)).toEqual([]);
    expect([await t.lease(NOW, 1), await t.lease(NOW, 10)]).toEqual([[C], [B, A]]);
    await t.store.sweep.mark("ranks");
    expect(await t.store.sweep.unranked(2)).toHaveLength(2);
  });

  test("an origin with no work is unranked only among the idle, and one that the crawl does not cover never", async (t) => {
    await t.crawl("/", NOW, "Home", { rule: "never" });
    await t.find(found(`${B}/`, 1, { skip: "out-of-scope" }));
    await t.release(A, NOW);
    const { sweep } = t.store;
    const id = await t.originId();
    expect([await sweep.unranked(9), await sweep.unrankedIdle(0, 9)]).toEqual([[], [{ id, host: "a.test" }]]);
    expect(await sweep.unrankedIdle(id, 9)).toEqual([]);
  });

  test("an origin with an urgent page can be leased ahead of the line, and a hint does not demote that page", async (t) => {
    await t.seed([`${B}/`]);
    const id = await t.crawl("/");
    await t.store.sweep.place([{ id, skip: null, rule: URGENT }]);
    await t.nextRun();
    await t.commit({ hints: { pages: [{ url: `${A}/`, modifiedAt: NOW + HOUR }], rule: "hinted", now: NOW + DAY } });
    expect((await t.store.urls.url(`${A}/`))?.rule).toBe(URGENT);
    expect([await t.lease(URGENT_AT), await t.lease()]).toEqual([[A], [B]]);
  });

  test("the backlog outside a run is told apart from that of the origins which it has left", async (t) => {
    await t.seed([`${A}/`, `${B}/`, `${C}/`, `${C}/more`]);
    const [a, b, c] = [await t.originId(A), await t.originId(B), await t.originId(C)];
    await t.release(B, NOW, { rest: Infinity, failure: { kind: "dns", message: "dns: no such host" } });
    const { pages } = t.store;
    expect(await pages.outside(t.runId, NOW)).toEqual({
      left: [{ id: b, queued: 1 }],
      largest: [
        { id: c, host: "c.test", priority: 0, queued: 2 },
        { id: a, host: "a.test", priority: 0, queued: 1 },
      ],
    });
    expect(await pages.queuedOn([c, a])).toEqual([2, 1]);
    expect(await pages.originsById([b, 999])).toMatchObject([{ origin: B, errorKind: "dns", seeds: 1 }]);
  });

  test("a released origin goes to the back of the line", async (t) => {
    await t.seed([`${A}/`, `${B}/`]);
    await t.lease();
    await t.release(B, NOW);
    await t.release(A, NOW + 1);
    expect(await t.lease(NOW + 1)).toEqual([B, A]);
  });

  test("an origin with only skipped URLs has no work", async (t) => {
    await t.find(found("/", 1, { skip: "out-of-scope" }));
    expect([await t.lease(), await t.store.frontier.nextWorkAt(t.runId)]).toEqual([[], null]);
  });

  test("an origin that is done is offered again when its first page is due", async (t) => {
    await t.crawl("/daily");
    await t.crawl("/hourly", NOW, "Hourly", { rule: "hourly" });
    await t.release(A, NOW);
    expect(await t.store.frontier.nextWorkAt(t.runId)).toBe(NOW + HOUR);
    expect([await t.lease(NOW + HOUR - 1), await t.lease(NOW + HOUR)]).toEqual([[], [A]]);
  });

  test("an origin with nothing ever due waits for new URLs or new settings", async (t) => {
    await t.crawl("/", NOW, "Home", { rule: "never" });
    await t.release(A, NOW);
    expect([await t.lease(NOW + 999 * DAY), await t.store.frontier.nextWorkAt(t.runId)]).toEqual([[], null]);
    await t.store.sweep.mark("times");
    expect(await t.lease()).toEqual([A]);
    await t.release(A, NOW);
    await t.find(found("/new"));
    expect(await t.lease()).toEqual([A]);
  });

  test("an origin with blocked URLs is due when its robots.txt is", async (t) => {
    await t.seed(["/"]);
    const { id, originId } = await t.claimOf("/");
    await t.commit({ robots: [{ originId, robots: { readAt: NOW, state: "found", body: null } }] });
    await t.commit({ placements: [{ id, skip: "robots", rule: null }] });
    await t.release(A, NOW);
    expect(await t.store.frontier.nextWorkAt(t.runId)).toBe(NOW + DAY);
  });

  test("a timed rest outlasts new work, but not its time or its run", async (t) => {
    await t.seed([`${A}/`, `${B}/`]);
    await t.release(A, NOW, { rest: NOW + HOUR });
    await t.release(B, NOW, { rest: Infinity });
    await t.find(found("/new"), found(`${B}/new`));
    expect([await t.lease(), await t.store.frontier.nextWorkAt(t.runId)]).toEqual([[], NOW + HOUR]);
    expect(await t.lease(NOW + HOUR)).toEqual([A]);
    await t.nextRun();
    expect((await t.lease()).sort()).toEqual([A, B]);
  });

  test("a rest until woken ends with new work, and any rest with endRests", async (t) => {
    await t.crawl("/", NOW, "Home", { rule: "hourly" });
    await t.seed([`${B}/`]);
    await t.release(A, NOW, { rest: "until-woken" });
    await t.release(B, NOW, { rest: NOW + DAY });
    expect(await t.lease(NOW + HOUR)).toEqual([]);
    await t.find(found("/new"));
    expect(await t.lease()).toEqual([A]);
    await t.store.frontier.endRests(t.runId);
    expect(await t.lease()).toEqual([B]);
  });

  test("an origin that was given work while it was held does not rest until woken", async (t) => {
    await t.crawl("/");
    await t.lease();
    await t.find(found("/from-elsewhere"));
    await t.release(A, NOW, { rest: "until-woken" });
    expect(await t.lease()).toEqual([A]);
  });

  test("a worker that is alone holds its leases, and has nobody to wait for", async (t) => {
    await t.seed([`${A}/`, `${B}/`]);
    await t.lease();
    expect(t.store.frontier.holdsLeases()).toBe(true);
    expect(await t.store.frontier.clusterState(t.runId, NOW)).toEqual({ others: 0, unfinished: false, surplus: 0 });
  });

  test("a lease tells whether the origin has answered in this run, and its host's politeness", async (t) => {
    const lease = async () => only(await t.store.frontier.lease(t.runId, NOW, 1, null));
    await t.seed(["/"]);
    const first = await lease();
    expect(first).toMatchObject({
      origin: A,
      host: "a.test",
      queued: 1,
      crawled: 0,
      answered: false,
      politeness: null,
    });
    const politeness = { pacedAt: NOW, waitMs: 1500, asked: true, backoffMs: 250 };
    await t.commit({ politenessByHost: [{ hostId: first.hostId, politeness }] });
    await t.release(A, NOW);
    expect(await lease()).toMatchObject({ answered: true, politeness });
    await t.seed([`${A}:81/`]);
    expect(await lease()).toMatchObject({ origin: `${A}:81`, hostId: first.hostId, answered: false, politeness });
    await t.nextRun();
    expect((await t.store.frontier.lease(t.runId, NOW, 2, null)).map(({ answered }) => answered)).toEqual([
      false,
      false,
    ]);
  });

  test("an origin's error stays until it is tried again", async (t) => {
    await t.seed(["/"]);
    const errors = [];
    for (const error of ["refused", undefined, null]) {
      await t.release(A, NOW, { failure: error && { kind: "connect", message: error } });
      errors.push([only(await t.store.pages.origins(1)).error, (await t.store.urls.url(`${A}/`))?.outageKind]);
    }
    expect(errors).toEqual([
      ["refused", "connect"],
      ["refused", "connect"],
      [null, null],
    ]);
  });
}
