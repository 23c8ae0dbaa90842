import { symlinkSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { LockedError } from "../../../src/model/errors.js";
import { kill, open, startProcess, tempPath } from "./support.js";

test("the lock keeps a second crawl out until its holder is killed", async () => {
  const path = tempPath();
  const holder = await startProcess("lock", path);
  const { runs } = await open(path);
  expect(await runs.isRunning()).toBe(true);
  await expect(runs.lock()).rejects.toThrow(LockedError);
  await kill(holder);
  expect(await runs.isRunning()).toBe(false);
  await runs.lock();
});

test("the lock holds under any name of the file, until the store is closed", async () => {
  const [path, link] = [tempPath(), tempPath("link.db")];
  const first = await open(path);
  symlinkSync(path, link);
  const second = await open(link);
  await first.runs.lock();
  await expect(second.runs.lock()).rejects.toThrow(`another crawl is running on ${link}`);
  await first.close();
  await second.runs.lock();
});

test("a process that keeps asking whether a crawl runs never stops one from starting", async () => {
  const path = tempPath();
  const { runs } = await open(path);
  await startProcess("probe", path);
  for (let n = 0; n < 200; n++) {
    await expect(runs.lock()).resolves.toBeUndefined();
    await runs.unlock();
    await sleep(1);
  }
});

test("a writer that is killed leaves whole commits, and the next carries on", async () => {
  const path = tempPath();
  for (const kills of [1, 2]) {
    await kill(await startProcess("write", path));
    const store = await open(path);
    const { queued, crawled } = await store.pages.counts();
    expect([queued, await store.upkeep.check()]).toEqual([1, []]);
    expect(crawled).toBeGreaterThan(20 * kills);
    await store.close();
  }
});
