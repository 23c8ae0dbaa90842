import { test as base, describe, expect } from "vitest";
import type { Store } from "../../../src/store/store.js";
import { Bench, NOW } from "./bench.js";
import { claimTests } from "./claims.js";
import { commitTests } from "./commits.js";
import { historyTests } from "./history.js";
import { leaseTests } from "./leases.js";
import { outageTests } from "./outages.js";
import { sitemapTests } from "./sitemaps.js";
import { readTests } from "./reads.js";
import { runTests } from "./runs.js";
import { seedTests } from "./seeds.js";
import { statsTests } from "./stats.js";
import { sweepTests } from "./sweeps.js";
import type { ContractTest, Opened } from "./types.js";

/** What every store must do. `open` gives a new, empty store for each test. */
export function storeContract(open: () => Promise<Opened>): void {
  const test: ContractTest = (name, body) =>
    base(name, async () => {
      const { store, openAgain } = await open();
      const others: Store[] = [];
      try {
        await body(new Bench(store, await store.runs.begin(NOW)), async () => {
          const other = await openAgain();
          others.push(other);
          return other;
        });
        // Whatever a test has done, the rows and the counters must still agree.
        expect(await store.upkeep.check()).toEqual([]);
      } finally {
        for (const each of [store, ...others]) await each.close();
      }
    });
  describe("seeds", () => seedTests(test));
  describe("commits", () => commitTests(test));
  describe("claims", () => claimTests(test));
  describe("leases", () => leaseTests(test));
  describe("sweeps", () => sweepTests(test));
  describe("sitemaps", () => sitemapTests(test));
  describe("runs", () => runTests(test));
  describe("reads", () => readTests(test));
  describe("history", () => historyTests(test));
  describe("outages", () => outageTests(test));
  describe("stats", () => statsTests(test));
}
