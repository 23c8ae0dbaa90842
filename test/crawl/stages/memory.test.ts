// What bounds the bytes between download and commit.
import { setImmediate } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import type { FetchItem } from "../../../src/crawl/fetch-item.js";
import { HostTurn } from "../../../src/crawl/frontier/in-flight.js";
import { MemoryGate } from "../../../src/crawl/run/memory-gate.js";
import { Downloader } from "../../../src/crawl/visit/downloader.js";
import { CookieJar } from "../../../src/fetch/cookies.js";
import { BufferBudget } from "../../../src/fetch/http/body-buffer.js";
import { createHttpFetcher } from "../../../src/fetch/http/http-fetcher.js";
import { LARGE_BODY_BYTES } from "../../../src/model/fetcher.js";
import { Politeness } from "../../../src/policy/politeness.js";
import { startSite } from "../../support/site.js";
import { beginRun, StillClock } from "./parts.js";

const MB = 1024 * 1024;

test("an answer waits until the one before it is read and stored, and holds up requests and downloads", async () => {
  const writes = { bytes: 0, isOverfull: false };
  const gate = new MemoryGate(writes);
  const [first, second] = [{}, {}] as [FetchItem, FetchItem];
  expect(gate.enter(first, Buffer.alloc(10 * MB))).toBeUndefined();
  expect(gate.backlog()).toBeNull();

  const events: string[] = [];
  void gate.enter(second, Buffer.alloc(10 * MB))?.then(() => events.push("read"));
  void gate.backlog()?.then(() => events.push("downloads go on"));
  writes.bytes = 20 * MB;
  gate.leave(first);
  await setImmediate();
  expect([events, gate.isBlocked, gate.mayRequest(128)]).toEqual([[], true, false]);

  writes.bytes = 0;
  gate.admitWaiting();
  await setImmediate();
  expect(events).toEqual(["read", "downloads go on"]);
  gate.leave(second);
  expect(gate.mayRequest(128)).toBe(true);
});

test("a large download pauses behind a backlog, at no cost to its deadline, but not for ever", async () => {
  const body = Buffer.alloc(3 * MB);
  const site = await startSite({ "/large": (_, response) => void response.end(body), "/small": "small" });
  const { clock, active, stopwatch } = await beginRun([site.url()]);
  const fetcher = createHttpFetcher({ env: {} });
  onTestFinished(() => fetcher.close());
  const backlog = vi.fn(() => new Promise<void>(() => undefined));
  const downloader = new Downloader({ fetcher, active, clock, stopwatch, holdsLeases: () => true, backlog });
  const origin = {
    url: site.origin,
    limits: { timeoutMs: 2000 },
    cookies: new CookieJar(null, [], clock.now),
  } as never;
  const hostSeeds = (await active.rules.hostSeedsFor([site.url()]))(site.url());
  const turn = { sent: () => undefined, received: () => undefined };
  const get = (path: string) =>
    downloader.download({ origin, hostSeeds, turn, url: site.url(path), bodyLimit: () => 1e7 });

  const large = get("/large");
  await expect.poll(() => backlog.mock.calls.length).toBe(1);
  for (let second = 0; second < 15; second++) {
    expect((await get("/small"))?.result).toMatchObject({ status: 200 });
    expect(downloader.size).toBe(1);
    clock.advance(1000);
    downloader.expire();
  }
  const result = (await large)?.result;
  expect(result?.kind === "response" && result.body?.length).toBe(body.length);
});

test("a large download never counts as stalled, so it keeps its place in the limit on requests", () => {
  const silenceAfter = (bytes: number) => {
    const turn = new HostTurn(new Politeness(), 0, new StillClock(), () => undefined);
    turn.received(bytes);
    return [turn.listen(1000), turn.listen(1000)].at(-1);
  };
  expect([silenceAfter(LARGE_BODY_BYTES - 1), silenceAfter(LARGE_BODY_BYTES)]).toEqual([1000, 0]);
});

test("large downloads keep to a part of their budget until a slow one holds them up", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const budget = new BufferBudget(100 * MB);
  const [slow, other] = [{ resume: vi.fn() }, { resume: vi.fn() }];
  expect([budget.hold(slow, 15 * MB), budget.hold(other, 10 * MB)]).toEqual([true, false]);
  expect(other.resume).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1000);
  expect(other.resume).toHaveBeenCalledOnce();
  expect([budget.hold(other, 80 * MB), budget.hold(other, 90 * MB)]).toEqual([true, false]);
});
