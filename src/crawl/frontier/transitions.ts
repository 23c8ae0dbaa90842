// What the end of a visit does to its origin. The decisions are those of policy/failure.ts.
import type { Failure } from "../../model/failure.js";
import {
  type Attempt,
  type Charge,
  chargeRetry,
  isSignOfLife,
  judgeFailure,
  retryPauseMs,
  troubleOf,
  wantsResend,
} from "../../policy/failure.js";
import { failureOf } from "../../policy/outcome.js";
import type { VisitEnd } from "../fetch-item.js";
import type { OpenOrigin, OriginParts } from "./open-origin.js";
import type { QueuedItem, Suspect } from "./origin-queue.js";

/** How an origin stood when a request to it started. */
export interface Outset {
  /** In time awake. */
  at: number;
  outages: number;
  /** Only a request that started after a failure can show that the origin outlived it. */
  suspects: number;
}

type Parts = Pick<OriginParts, "active" | "clock" | "stopwatch" | "network" | "online">;

/** For a page, a sitemap or a check. Gives the failures that are now final. */
export function endItem(origin: OpenOrigin, item: QueuedItem, outset: Outset, end: VisitEnd, parts: Parts): Suspect[] {
  const { settings } = parts.active.rules;
  switch (end.kind) {
    case "failed":
      return endFailure(origin, item, outset, end.download, parts);
    case "not-rendered":
      return charge(origin, { item, result: end.result }, chargeRetry(end.result, item.tries, settings));
    case "missing-once":
      origin.retry({ ...item, sawMissing: true }, retryPauseMs(1));
      return [];
    case "again":
      origin.retry(item);
      return [];
    case "turned-away":
      origin.retry(item);
      origin.retire(end.isOutage ? "lost" : "walled", end.failure);
      return [];
    case "redirected":
      origin.retry({ ...item, url: end.url, hops: item.hops + 1 });
      return [];
    case "done":
    case "held":
      for (const result of end.results) origin.queue.awaitCommit(result);
      // A seed that has turned out to be a sitemap was no page.
      if (end.results.some(({ kind, claim }) => kind === "sitemap" && claim && origin.queue.refund(claim)))
        origin.spend(-1);
      if (end.kind === "done" && end.turnedAway) origin.retire("walled", end.turnedAway);
      return [];
    default:
      return [];
  }
}

function endFailure(origin: OpenOrigin, item: QueuedItem, outset: Outset, attempt: Attempt, parts: Parts): Suspect[] {
  const { health, queue } = origin;
  const { result } = attempt;
  const now = parts.stopwatch.read();
  const facts = {
    ...health.facts(outset.outages, now),
    askedMs: origin.host.politeness.askedMs(parts.clock.monotonic()),
  };
  facts.inOutage ||= origin.retirement !== null;
  const judgement = judgeFailure(attempt, item.tries, facts, parts.active.rules.settings, now);
  if (judgement.kind !== "repeat") {
    if (isSignOfLife(attempt)) origin.answered();
    if (troubleOf(result) === "refused") health.refused(now);
    health.failed(failureOf(result), outset.at, item.tries.failedAt === null);
  }
  switch (judgement.kind) {
    case "repeat":
      origin.retry({ ...item, tries: judgement.tries });
      return [];
    case "retire":
      origin.retry(item);
      origin.retire(judgement.why, judgement.failure);
      return [];
    case "origin-in-doubt":
      queue.suspect({ ...item, tries: judgement.tries }, result);
      origin.probe.want();
      return [];
    default:
      return charge(origin, { item, result }, judgement);
  }
}

function charge(origin: OpenOrigin, suspect: Suspect, charged: Charge): Suspect[] {
  if (charged.kind === "final") return [suspect];
  origin.retry({ ...suspect.item, tries: charged.tries }, charged.pauseMs);
  return [];
}

/** For a request on the way to robots.txt. Gives the failures that are now final. */
export function endProbe(origin: OpenOrigin, outset: Outset, end: VisitEnd, parts: Parts): Suspect[] {
  const { probe, queue, health } = origin;
  if (origin.retirement) return [];
  if (end.kind === "redirected") probe.redirect(end.url);
  if (end.kind === "turned-away") {
    origin.answered();
    origin.retire("walled", end.failure);
  }
  if (end.kind === "origin-down" && !(wantsResend(end.download.result) && probe.resend())) {
    noteOutage(origin, outset, end.failure, end.download, parts);
  }
  if (end.kind !== "robots-read") return [];

  // The page may have failed while there was no network yet.
  const mayHaveBeenOffline = parts.active.rules.settings.waitOnlineMs > 0 && !health.hasAnswered;
  if (mayHaveBeenOffline) queue.forgiveAll();
  if (end.robots.state === "private") health.answered();
  else {
    origin.answered();
    health.served(outset.at, false);
  }
  origin.adoptRobots(end.robots, end.isKept);
  const suspects = queue.takeSuspects(outset.suspects);
  probe.cancel();
  if (queue.suspects > 0) probe.want();
  const { settings } = parts.active.rules;
  return suspects.flatMap((suspect) =>
    charge(origin, suspect, chargeRetry(suspect.result, suspect.item.tries, settings)),
  );
}

function noteOutage(
  origin: OpenOrigin,
  outset: Outset,
  failure: Failure,
  attempt: Attempt,
  { active, stopwatch, network, online }: Parts,
): void {
  const { health, probe } = origin;
  const { settings } = active.rules;
  if (attempt.retryAfterMs !== null) health.askedToReturn();
  origin.retireIfAskedTooLong();
  if (origin.retirement) return;
  if (!health.isDown) network.wentDown(origin, failure, health.hasAnswered ? settings.patienceMs : null);
  origin.queue.forgiveAll();
  probe.restart();
  probe.want();
  const provesNothing = attempt.interrupted || online.excuses(outset.at);
  // The rounds of a wait for the network take the place of retries.
  const limits = online.isWaiting ? { ...settings, retries: 0 } : settings;
  if (!health.missed(failure, stopwatch.read(), provesNothing, limits))
    origin.retire(health.hasAnswered ? "lost" : "unreachable");
}
