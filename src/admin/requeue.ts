import type { Placement, UrlFacts } from "../model/work.js";
import { compileUrlPattern } from "../parse/pattern.js";
import { bucketOf, URGENT } from "../policy/schedule.js";
import type { HeldHost } from "../store/frontier.js";
import { batchesOf } from "../store/paging.js";
import type { Store } from "../store/store.js";
import { countRequeue } from "./edit-count.js";
import { requeueFiles } from "./files.js";
import { hostsToLift, liftPauses } from "./pauses.js";
import { BATCH } from "./rescope.js";

/** Up to so many pages go before all else on their sites. More would keep new seeds waiting, and eat a whole budget. */
const MOST_URGENT = 1000;

/**
 * Makes crawled pages and stored files due now, and lets in URLs that were cut off as traps. Gives their number.
 * It also lifts the pauses of the hosts that have a matching URL, since a pause can keep that waiting for up to a day.
 */
export async function requeue(
  store: Store,
  pattern: string | undefined,
  failedOnly: boolean,
): Promise<{ requeued: number; lifted: HeldHost[] }> {
  const matches = pattern === undefined ? () => true : compileUrlPattern(pattern);
  const mostUrgent = pattern !== undefined || failedOnly ? MOST_URGENT : 0;
  let requeued = 0;
  const unplaced: UrlFacts[] = [];
  for await (const urls of batchesOf((afterId) => store.sweep.requeueable(afterId, BATCH, failedOnly))) {
    const chosen = urls.filter(({ url }) => matches(url));
    unplaced.push(...chosen);
    requeued += chosen.length;
    if (requeued > mostUrgent && unplaced.length > 0) await store.sweep.place(unplaced.splice(0).map(oneOfMany));
  }
  await store.sweep.place(unplaced.map(({ id }) => ({ id, skip: null, rule: URGENT })));
  requeued += await requeueFiles(store, matches, failedOnly);
  const lifted = await hostsToLift(store, pattern, failedOnly);
  await liftPauses(store, lifted);
  await countRequeue(store);
  return { requeued, lifted };
}

function oneOfMany({ id, isRoot, rule }: UrlFacts): Placement {
  return { id, skip: null, rule: rule === URGENT ? rule : bucketOf({ kind: "requeued", leads: isRoot }) };
}
