import type { Failure } from "../../model/failure.js";
import type { Settings } from "../../model/settings.js";
import { formatDuration } from "../../parse/units.js";
import { type Budget, hasBudget } from "../../policy/budget.js";
import { askedTooLong } from "../../policy/failure.js";
import { failure } from "../../policy/outcome.js";
import { ROBOTS_MS } from "../../policy/recrawl.js";
import type { OpenOrigin, Retirement } from "./open-origin.js";
import type { QueuedItem } from "./origin-queue.js";

/** What an origin could do at this moment. */
export type Step =
  | { kind: "fetch"; item: QueuedItem }
  | { kind: "robots" }
  /** The origin has to wait for the next commit or claim. */
  | { kind: "store" }
  /** Its next page waits for `--max-pages`, which is spent or is kept for higher priorities. */
  | { kind: "budget" }
  | { kind: "retire"; why: Retirement; failure?: Failure }
  /** There is nothing to do for `ms`, unless the origin changes first. */
  | { kind: "wait"; ms: number };

export interface Moment {
  monotonic: number;
  awake: number;
  /** Time awake, less any spent waiting for the network. The time budgets of hosts are measured in this. */
  online: number;
  /** Whether the network has to be seen to work before anything else is asked of this origin. */
  awaitsNetwork: (origin: OpenOrigin) => boolean;
  settings: Settings;
  budget: Pick<Budget, "pagesLeft" | "hostPagesLeft" | "hostTimeLeftMs">;
  /** Origins below this priority may not spend `--max-pages`. */
  payingPriority: number;
}

/** A sitemap arrives far faster than its URLs can be stored, so more would only wait in memory. */
const SITEMAPS_AT_ONCE = 4;

const IDLE: Step = { kind: "wait", ms: Number.POSITIVE_INFINITY };
const ROBOTS: Step = { kind: "robots" };
const STORE: Step = { kind: "store" };

/** Changes nothing: the scheduler acts on the answer. */
export function nextStep(origin: OpenOrigin, moment: Moment): Step {
  const { probe } = origin;
  if (origin.isOnHold || origin.retirement) return IDLE;
  if (probe.needsTarget) return STORE;
  const work = probe.isWanted ? ROBOTS : workOf(origin, moment);
  if (work.kind !== "fetch" && work.kind !== "robots" && work.kind !== "store") return work;

  const { host, delayMs, perHost } = origin.target;
  const probeMs = work === ROBOTS ? origin.health.nextProbeAt - moment.awake : 0;
  const waitMs = Math.max(host.politeness.readyAt(delayMs, perHost) - moment.monotonic, probeMs);
  if (waitMs <= 0)
    return work.kind === "fetch" && (origin.needsRobots || (moment.awaitsNetwork(origin) && !origin.health.hasServed))
      ? ROBOTS
      : work;

  // The wait may have been asked of another origin on the same host.
  const asked = askedTooLong(host.politeness.askedMs(moment.monotonic), moment.settings);
  if (asked) return { kind: "retire", why: "paused", failure: asked };
  const endless =
    work !== STORE && endlessDelay(Math.max(origin.robots.crawlDelayMs, probe.target?.host.crawlDelayMs ?? 0));
  return endless ? { kind: "retire", why: "endless-delay", failure: endless } : { kind: "wait", ms: waitMs };
}

/** In how long `nextStep` may answer otherwise, though nothing has happened to the origin or its host. */
export function changesInMs(
  { queue, host, limits }: OpenOrigin,
  step: Step,
  { awake, online, budget }: Moment,
): number {
  const times = [
    step.kind === "wait" ? step.ms : 0,
    (queue.nextRetry?.notBefore ?? awake) - awake,
    queue.nextRetry || queue.nextFresh ? budget.hostTimeLeftMs(host.name, limits, online) : 0,
  ];
  return Math.min(...times.filter((ms) => ms > 0));
}

/** What is next in the origin's queue, politeness aside. */
function workOf(origin: OpenOrigin, { awake, online, settings, budget, payingPriority }: Moment): Step {
  const { queue, host, limits } = origin;
  const { nextRetry, nextFresh } = queue;
  if ((nextRetry || nextFresh) && budget.hostTimeLeftMs(host.name, limits, online) <= 0) {
    return { kind: "retire", why: "max-time" };
  }
  if (nextRetry && nextRetry.notBefore <= awake) {
    return goesAlone(nextRetry) && origin.requests > 0 ? IDLE : { kind: "fetch", item: nextRetry };
  }
  if (origin.robots.isChanged) return STORE;
  if (origin.isLeaving) return IDLE;
  // What has been answered and not yet stored may lead to more work.
  const isStoring = queue.uncommitted > 0 || queue.visiting > origin.requests;
  if (!nextFresh || queue.needsClaims) return queue.needsClaims || isStoring ? STORE : IDLE;
  if (isStoring && settings.order === "dfs") return STORE;

  const { claim } = nextFresh;
  if (claim.role === "sitemap" && queue.sourcesVisiting >= SITEMAPS_AT_ONCE) return IDLE;
  const fetch: Step = { kind: "fetch", item: nextFresh };
  if (!queue.owesBudget(claim)) return fetch;
  if (budget.pagesLeft <= 0) return { kind: "budget" };
  if (budget.hostPagesLeft(host.name, limits) <= 0) return origin.isBusy ? IDLE : { kind: "retire", why: "max-pages" };
  if (origin.priority < payingPriority) return { kind: "budget" };
  // A seed or a sitemap that is being read may bring pages that go before a stale one, or are a better use of a budget.
  const mayYield = claim.role === "page" && !claim.leads && (claim.previous !== null || hasBudget(settings, limits));
  if (!mayYield || queue.sources === null) return fetch;
  return queue.sources === "uncommitted" ? STORE : IDLE;
}

/** After an outage a page is asked for alone, so that if it brings the origin down again, no other shares the blame. */
export function goesAlone({ tries }: QueuedItem): boolean {
  return tries.outages > 0;
}

/** With such a Crawl-delay, robots.txt would always have expired by the time that it allowed a page. */
function endlessDelay(crawlDelayMs: number): Failure | null {
  if (crawlDelayMs < ROBOTS_MS) return null;
  return failure("robots", `its Crawl-delay of ${formatDuration(crawlDelayMs)} leaves no time for a page`);
}
