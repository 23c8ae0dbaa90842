// What the frontier hands out, and what a visit gives back.
import type { Failure } from "../model/failure.js";
import type { FetchResult } from "../model/fetcher.js";
import type { StoredRobots } from "../model/origin.js";
import type { Claim } from "../model/work.js";
import type { Attempt } from "../policy/failure.js";
import type { HostSeeds } from "../policy/host-seeds.js";
import type { Origin } from "./origin.js";
import type { Result } from "./result.js";

/** One request's place in the politeness of its host, and among the requests in flight. */
export interface Turn {
  /** The request has reached the wire. */
  sent(): void;
  /** So many more bytes of the answer have arrived. */
  received(bytes: number): void;
}

/** One try at one URL. */
export interface FetchItem {
  readonly origin: Origin;
  /** What the request is for. Each role has its request in `visit/request.ts` and its branch in `visit/visit.ts`. */
  readonly claim: Claim | { role: "robots" };
  /** The claim's URL, or where a sitemap or robots.txt has redirected to. */
  readonly url: string;
  /** The seeds that apply to the host of `url`. */
  readonly hostSeeds: HostSeeds;
  /** Redirects that were followed to `url`. */
  readonly hops: number;
  /** It had content, and has given one 404 in this run. */
  readonly sawMissing: boolean;
  /** A failure that has had all its tries. It is recorded with no further request, so the item has no turn. */
  readonly finalResult: FetchResult | null;
  readonly turn: Turn | null;
}

export interface Download extends Attempt {
  /** When the headers arrived, by the monotonic clock. */
  headersAt: number | null;
  /** How long after the request that was; null if the machine slept meanwhile. */
  responseMs: number | null;
}

/** Makes one request once its host is ready for it. Gives null if the run stopped first. */
export type InTurn = (download: (turn: Turn) => Promise<Download | null>) => Promise<Download | null>;

/** Lets a visit make further requests, such as those of a sign-in, while its origin starts nothing else. */
export type Aside = <Value>(item: FetchItem, work: (inTurn: InTurn) => Promise<Value>) => Promise<Value>;

/** What happened in a visit. `Held` is what the visit needs to carry on with a page that is in quarantine. */
export type VisitEnd<Held = unknown> =
  /** There is nothing left to do but commit. With `turnedAway`, its origin is left for this run. */
  | { kind: "done"; results: Result[]; turnedAway?: Failure | undefined }
  /** The page differs, and waits for other pages to show whether that is a change. */
  | { kind: "held"; results: Result[]; page: Held }
  /** The request failed in a way that may pass. The frontier decides who is at fault. */
  | { kind: "failed"; download: Download }
  /** The page was served, but did not load in the browser. */
  | { kind: "not-rendered"; result: FetchResult }
  /** A page that had content gave 404, which takes a second look to be believed. */
  | { kind: "missing-once" }
  /** We have signed in since it was handed out. */
  | { kind: "again" }
  /** We could not sign in, so its origin is left for this run. */
  | { kind: "turned-away"; failure: Failure; isOutage: boolean }
  /** A sitemap or robots.txt is somewhere else, or a rendered page is to be asked for once more. */
  | { kind: "redirected"; url: string; download: Download | null }
  /** `isKept` is false for an error that only `--ignore-robots` lets pass, which a later run must not rely on. */
  | { kind: "robots-read"; robots: StoredRobots; isKept: boolean; download: Download }
  /** Not even robots.txt could be had. */
  | { kind: "origin-down"; failure: Failure; download: Download }
  /** The run ended first. The URL stays due. */
  | { kind: "stopped" };

/** Sitemaps and checks are not pages, and another lap of a redirect loop is a retry. */
export function costsBudget(claim: Claim): boolean {
  return claim.role === "page" && (claim.previous?.laps ?? 0) === 0;
}
