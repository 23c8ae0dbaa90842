import { onTestFinished } from "vitest";
import { rankOrigins } from "../../../src/admin/rescope.js";
import { storedSettings } from "../../../src/admin/stored-settings.js";
import { ActiveRules } from "../../../src/crawl/active-rules.js";
import { Stopwatch } from "../../../src/crawl/stopwatch.js";
import type { Clock } from "../../../src/model/clock.js";
import type { Settings } from "../../../src/model/settings.js";
import { Rules } from "../../../src/rules.js";
import { locate } from "../../../src/store/open.js";
import { startCrawler } from "../../support/crawl.js";

/** Time passes only in `advance`. */
export class StillClock implements Clock {
  readonly #start = Date.now();
  #passedMs = 0;

  now = () => this.#start + this.#passedMs;
  monotonic = () => this.#passedMs;
  after = () => () => undefined;

  advance(ms: number): void {
    this.#passedMs += ms;
  }
}

/** What every stage needs: a real database with these seeds, in which a run has begun. */
export async function beginRun(seeds: string[], over: Partial<Settings> = {}) {
  const crawler = await startCrawler();
  await crawler.seeds.add(seeds);
  const store = await locate(crawler.db, crawler.cwd).open(false);
  onTestFinished(() => store.close());
  await store.runs.lock();
  const clock = new StillClock();
  const settings = { ...(await storedSettings(store, crawler.cwd)), sitemaps: false, ...over };
  const start = { runId: await store.runs.begin(clock.now()), startedAt: clock.now(), aheadMs: 0 };
  const active = new ActiveRules(new Rules(store, settings), start, clock);
  await rankOrigins(store, active.rules);
  return { store, clock, active, stopwatch: new Stopwatch(clock) };
}
