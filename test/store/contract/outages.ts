import { expect } from "vitest";
import type { Outage } from "../../../src/model/outage.js";
import { A, B, type Bench, DAY, found, NOW, visit } from "./bench.js";
import type { ContractTest } from "./types.js";

const FAILURE = { kind: "dns", message: "dns: no such host" } as const;
const FAILED = { state: "failed", error: "HTTP 500", errorKind: "http", failingSince: NOW + DAY } as const;
const DETAIL = { scope: "site", cause: "network", error: FAILURE.message, since: NOW } as const;

async function outageOf(t: Bench, path: string, rest: Partial<Outage> = {}): Promise<Outage> {
  const { id: seedId, originId } = await t.claimOf(path);
  const clock = { since: NOW, seenAt: NOW, failedMs: 0, hasGap: false };
  const none = { witnessedDomain: null, streak: null, placeholder: null, told: null };
  return { seedId, originId, isWhole: false, isShared: false, failure: FAILURE, ...clock, ...none, ...rest };
}

export function outageTests(test: ContractTest): void {
  test("an outage is found by its seed or its origin, until it is removed", async (t) => {
    await t.seed(["/a", "/b", "/c"]);
    const [whole, own] = [await outageOf(t, "/a", { isWhole: true }), await outageOf(t, "/b")];
    const { outages } = t.store;
    await outages.edit(async (edit) => {
      await edit.save([whole, own]);
      expect(await edit.of(own.originId, [])).toEqual([whole]);
      expect(await edit.of(own.originId, [whole.seedId, own.seedId])).toEqual([whole, own]);
      expect(await edit.ofWhole([B, A])).toEqual([whole]);
      expect(await edit.seeds(own.originId, { afterId: 0, limit: 9, isFree: true })).toEqual([own.seedId + 1]);
      await edit.remove([whole.seedId]);
    });
    expect(await outages.list(0, 9)).toEqual([{ seedId: own.seedId, originId: own.originId }]);
  });

  test("the failing seeds are those with an outage, and then the origins that were not reached", async (t) => {
    await t.seed(["/a", "/b", `${B}/`, `${B}/more`]);
    const { outages } = t.store;
    expect(await outages.failing(9)).toEqual({ rows: [], total: 0 });
    const outage = await outageOf(t, "/b");
    await outages.edit((edit) => edit.save([outage]));
    await t.release(B, NOW, { failure: FAILURE });
    expect(await outages.failing(9)).toMatchObject({
      rows: [
        { url: `${A}/b`, outage, originFailure: null },
        { url: `${B}/`, outage: null, originFailure: FAILURE },
      ],
      total: 2,
    });
    expect(await outages.failing(1)).toMatchObject({ rows: [{ url: `${A}/b` }], total: 2 });
  });

  test("a change and its outage are stored together or not at all", async (t) => {
    await t.seed(["/"]);
    const outage = await outageOf(t, "/", { told: DETAIL });
    const { outages, history } = t.store;
    const tell = (dies: boolean) =>
      outages.edit(async (edit) => {
        await edit.tell("down", outage.seedId, DETAIL, NOW);
        await edit.save([outage]);
        await edit.hop(outage.seedId);
        if (dies) throw new Error("killed");
      });
    const told = () =>
      history.changes({ afterId: 0, beforeId: 99, limit: 9, kinds: ["down"], baseline: false, minor: false });
    await expect(tell(true)).rejects.toThrow("killed");
    expect([await told(), await outages.list(0, 9)]).toEqual([[], []]);
    await tell(false);
    expect(await told()).toMatchObject([
      { url: `${A}/`, at: NOW, version: 0, movedTo: null, detail: { outage: DETAIL } },
    ]);
  });

  test("the target of a redirect leads back to its seed", async (t) => {
    await t.seed(["/"]);
    const { id: seedId, originId } = await t.claimOf("/");
    const targets = [found(`${B}/`, 0, { foundOn: seedId, hops: 1 }), found("/sorry", 0, { foundOn: seedId, hops: 1 })];
    const ids = await t.find(...targets, found("/inner", 1, { foundOn: seedId }));
    await t.commit({ seedTargets: [{ seedId, url: `${B}/` }] });
    const { outages } = t.store;
    const seed = [{ seedId, originId }];
    expect(await Promise.all(ids.map((id) => outages.seedsBehind([id])))).toEqual([seed, seed, []]);
    expect(await outages.seedsInto([originId, await t.originId(B)])).toEqual(seed);
  });

  test("pages are good, failing, or lost to an outage", async (t) => {
    for (const path of ["/good", "/failing", "/gone", "/replaced"]) await t.crawl(path);
    await t.commit({
      visits: [
        visit(await t.claimOf("/failing"), NOW + DAY, null, FAILED),
        visit(await t.claimOf("/gone"), NOW + DAY, null, {
          state: "missing",
          presence: "gone",
          lastChangedAt: NOW + DAY,
        }),
        visit(await t.claimOf("/replaced"), NOW + 3 * DAY, "Back soon"),
      ],
    });
    const originId = await t.originId();
    const outage = { since: NOW + 1, placeholder: { likeness: "maintenance", acceptedFrom: NOW + 3 * DAY } };
    const standings = await t.store.outages.edit((edit) =>
      Promise.all([edit.standing(originId, null), edit.standing(originId, outage)]),
    );
    const failing = { failing: 1, failedAt: NOW + DAY, latest: { error: "HTTP 500", errorKind: "http", notes: null } };
    expect(standings).toEqual([
      { ...failing, good: 2, goodAt: NOW + 3 * DAY, lost: 0 },
      { ...failing, good: 1, goodAt: NOW, lost: 2 },
    ]);
  });

  test("a domain is in doubt while it fails with no witness", async (t) => {
    await t.seed(["/", `${B}/`]);
    await t.crawl(`${B}/`);
    const { outages } = t.store;
    expect(await outages.domainsInDoubt(9)).toEqual([]);
    await t.release(A, NOW, { failure: FAILURE });
    expect(await outages.domainsInDoubt(9)).toEqual(["a.test"]);
    const outage = await outageOf(t, "/", { witnessedDomain: "a.test" });
    await outages.edit((edit) => edit.save([outage]));
    expect(await outages.domainsInDoubt(9)).toEqual([]);
  });
}
