import { expect } from "vitest";
import type { Progress, Summary } from "../../../src/model/run.js";
import { NOW } from "./bench.js";
import type { ContractTest } from "./types.js";

const TALLY = {
  visited: 3,
  added: 1,
  changed: 1,
  unchanged: 1,
  gone: 0,
  moved: 0,
  failed: 0,
  trapped: 0,
  otherLinks: 0,
};
const PROGRESS: Progress = {
  ...TALLY,
  queued: 2,
  inFlight: 1,
  pagesPerSecond: 1.5,
  secondsLeft: null,
  waitingFor: null,
};
const SUMMARY: Summary = { ...TALLY, stoppedBy: "done", queued: 0, seconds: 2, notes: ["A note."] };

export function runTests(test: ContractTest): void {
  test("runs are listed newest first, with progress until they end and a summary after", async (t) => {
    const { runs } = t.store;
    await runs.beat(t.runId, NOW + 1, PROGRESS);
    const id = await runs.begin(NOW + 2);
    await runs.beat(id, NOW + 3, PROGRESS);
    await runs.end(id, NOW + 4, SUMMARY, true);
    expect(await runs.list(5)).toEqual([
      { id, startedAt: NOW + 2, seenAt: NOW + 4, summary: SUMMARY, progress: null },
      { id: t.runId, startedAt: NOW, seenAt: NOW + 1, summary: null, progress: PROGRESS },
    ]);
    expect(await runs.list(1)).toHaveLength(1);
  });

  test("the troubles of a beat are no part of its progress, and last no longer than its run", async (t) => {
    const { runs } = t.store;
    const troubles = { origins: [{ originId: 1, state: "back" as const }], retriesAll: true };
    expect(await runs.beat(t.runId, NOW + 1, PROGRESS, troubles)).toEqual(PROGRESS);
    expect((await runs.list(1))[0].progress).toEqual(PROGRESS);
    expect([await runs.troubles(NOW), await runs.troubles(NOW + 1)]).toEqual([troubles, null]);
    const id = await runs.begin(NOW + 2);
    expect(await runs.troubles(NOW)).toBeNull();
    await runs.beat(id, NOW + 3, PROGRESS, troubles);
    await runs.end(id, NOW + 4, SUMMARY, true);
    expect(await runs.troubles(NOW)).toBeNull();
  });

  test("a run can be taken up again until a later one has begun", async (t) => {
    const { runs } = t.store;
    expect(await runs.begin(NOW + 1, t.runId)).toBe(t.runId);
    const later = await runs.begin(NOW + 2);
    expect(await runs.begin(NOW + 3, t.runId)).toBeGreaterThan(later);
  });

  test("others can see that a crawl is running, and can still read and write", async (t, openAgain) => {
    const other = await openAgain();
    await t.store.runs.unlock();
    expect(await other.runs.isRunning()).toBe(false);
    await t.store.runs.lock();
    expect([await t.store.runs.isRunning(), await other.runs.isRunning()]).toEqual([true, true]);
    await other.meta.update("key", () => "value");
    expect(await t.store.meta.get("key")).toBe("value");
    await t.store.runs.unlock();
    expect(await other.runs.isRunning()).toBe(false);
  });

  test("updates of a named text from two connections all count", async (t, openAgain) => {
    const stores = [t.store, await openAgain()];
    expect(await t.store.meta.get("n")).toBeNull();
    await Promise.all([...stores, ...stores, ...stores].map(({ meta }) => meta.update("n", (n) => `${Number(n) + 1}`)));
    expect(await t.store.meta.get("n")).toBe("6");
  });
}
