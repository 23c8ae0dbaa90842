import { setImmediate as breathe } from "node:timers/promises";
import type { UrlFacts } from "../model/work.js";

/** How many URLs or origins go into one transaction. */
export const BATCH = 5000;

/** Pages through URLs by id, and lets other work run between the batches. */
export async function* batchesOf(after: (id: number) => Promise<UrlFacts[]>): AsyncGenerator<UrlFacts[]> {
  for (let urls = await after(0), last = urls.at(-1); last; urls = await after(last.id), last = urls.at(-1)) {
    yield urls;
    await breathe();
  }
}
