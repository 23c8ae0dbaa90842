// The sites and seeds that are failing now.
import { type Cause, causeOf } from "../../model/failure.js";
import type { FailingSeed } from "../../store/outages.js";
import { SiteNames } from "../digest/site-names.js";
import { checkCount } from "../input.js";
import type { Source } from "../source.js";
import { isoOrNull } from "../time.js";
import type { Excerpt } from "./news.js";

export interface OutageRow {
  /** The seed. For a site, the first of its seeds that failed. */
  url: string;
  /** What its seeds call it, or else its host. */
  name: string;
  /** With `seed`, the rest of its site may answer. */
  scope: "site" | "seed";
  /**
   * `down` has been told as a change, and `failing` has not lasted long enough for that. A site is `unreached` while
   * nothing shows that the fault is its own and not that of our network.
   */
  state: "down" | "failing" | "unreached";
  /** Of its latest failure. */
  cause: Cause;
  error: string;
  failingSince: string | null;
}

/** Those that are known to fail first, and of those the ones that began last. */
export async function outageRows(source: Source, limit: number | undefined): Promise<Excerpt<OutageRow>> {
  const { outages, seeds } = source.store;
  const most = checkCount("limit", limit) ?? 20;
  const names = new SiteNames(seeds);
  const failing = await outages.failing(most);
  const rows: OutageRow[] = [];
  for (const seed of failing.rows) rows.push({ ...rowOf(seed), name: await names.of(seed.url) });
  return { rows, total: failing.total };
}

function rowOf({ url, outage, originFailure, originSince, hasOnlyFailures }: FailingSeed): Omit<OutageRow, "name"> {
  // The outage is brought up to date when a run ends, and the origin when it is left.
  const failure = (outage?.isWhole === false ? null : originFailure) ?? outage?.failure;
  const since = outage?.since ?? originSince;
  const isSite = !outage || (outage.isWhole && (outage.isShared || originFailure !== null || hasOnlyFailures));
  return {
    url,
    scope: isSite ? "site" : (outage?.told?.scope ?? "seed"),
    state: !outage ? "unreached" : outage.told ? "down" : "failing",
    cause: causeOf(failure?.kind ?? null) ?? "network",
    error: failure?.message ?? "",
    failingSince: isoOrNull(since),
  };
}
