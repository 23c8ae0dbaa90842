import type { FetchResult } from "../../model/fetcher.js";
import type { Claim } from "../../model/work.js";
import type { HostSeeds } from "../../policy/host-seeds.js";

/** A claim, and how far this run has got with it. */
export interface Task {
  readonly claim: Claim;
  /** What to ask for: the claim's URL, or where a sitemap has redirected to. */
  url: string;
  hops: number;
  /** It has been charged to the budget, or costs nothing. */
  paid: boolean;
  /** Tries that failed while the host was up. */
  tries: number;
  /** Times that it could not be reached although robots.txt could. */
  misses: number;
  /** Outages of its origin that began as it failed. */
  outages: number;
  /** When it last failed, if that was since the last outage, in time awake. */
  failedAt: number | null;
  sawMissing: boolean;
  /** In time awake. */
  notBefore: number;
}

export function taskFor(claim: Claim): Task {
  const paid = !costsBudget(claim);
  return {
    claim,
    url: claim.url,
    hops: 0,
    paid,
    tries: 0,
    misses: 0,
    outages: 0,
    failedAt: null,
    sawMissing: false,
    notBefore: 0,
  };
}

/** Sitemaps are not pages, and another lap of a redirect loop is a retry. */
export function costsBudget(claim: Claim): boolean {
  return claim.role === "page" && (claim.previous?.laps ?? 0) === 0;
}

/** A failure that is held against its page only if the origin then answers for robots.txt. */
export interface Suspect {
  task: Task;
  result: FetchResult;
}

/** The next request on the way to an origin's robots.txt. */
export interface RobotsHop {
  url: string;
  hops: number;
  hostSeeds: HostSeeds;
}
