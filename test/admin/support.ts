import { onTestFinished, vi } from "vitest";
import { CrawlerHandle } from "../../src/api/crawler-handle.js";
import { checkOptions, type SettingOptions } from "../../src/config/options.js";
import type { Fetcher } from "../../src/index.js";
import { Rules } from "../../src/rules.js";
import { resolveSettings } from "../../src/config/resolve.js";
import { locate } from "../../src/store/open.js";
import type { Store } from "../../src/store/store.js";
import type { TestCrawler } from "../support/crawl.js";
import { Web } from "../support/web.js";

/** Another worker on a crawler's database, with its store laid open. By default, every page is a dead end. */
export async function workerOn(
  { db, cwd, clock }: TestCrawler,
  fetcher: Fetcher = new Web(() => "page"),
): Promise<{ handle: CrawlerHandle; store: Store }> {
  const given = checkOptions({ delay: 0, minFree: 0 });
  const handle = new CrawlerHandle(locate(db, cwd), given, cwd, clock, fetcher);
  onTestFinished(() => handle.close());
  return { handle, store: await handle.store() };
}

export function rulesOf(store: Store, options: SettingOptions): Rules {
  const { settings } = resolveSettings({ given: checkOptions(options), remembered: "{}", purpose: "read" });
  return new Rules(store, settings);
}

/** Lets `other` happen just before the next call of a method. */
export function before<Name extends string>(
  owner: Record<NoInfer<Name>, (...args: never[]) => Promise<unknown>>,
  name: Name,
  other: () => Promise<unknown>,
): void {
  const methods: Record<string, (...args: never[]) => Promise<unknown>> = owner;
  const spy = vi.spyOn(methods, name as string).mockImplementation(async (...args) => {
    spy.mockRestore();
    await other();
    return owner[name](...args);
  });
}
