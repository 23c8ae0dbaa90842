import type { Failure } from "../../model/failure.js";
import { formatDuration } from "../../parse/units.js";
import { OUTAGE_ROUNDS } from "../../policy/failure.js";
import { failure } from "../../policy/outcome.js";
import { ROBOTS_MS } from "../../policy/recrawl.js";
import type { Context } from "../run/context.js";
import type { Task } from "./fetch-item.js";
import type { Lane, Leaving } from "./origin-queue.js";

/** Gives an origin up for this run. Its URLs keep their state, and the budget gets back what they cost. */
export function leave(context: Context, lane: Lane, why: Leaving): void {
  lane.leaving = why;
  context.budget.spend(-lane.dropWaiting(), lane.host, lane.limits, context.stopwatch.read());
}

/** Puts a started task back in its lane, to be tried again after a pause. */
export function putBack(context: Context, lane: Lane, task: Task, pauseMs = 0): void {
  lane.again(task, context.stopwatch.read() + pauseMs);
  if (isGivenUp(lane)) leave(context, lane, lane.leaving);
}

export function isGivenUp(lane: Lane): lane is Lane & { leaving: Leaving } {
  return lane.leaving !== null && lane.leaving !== "turn";
}

/** Leaves an origin that has asked for a longer wait than `--patience` allows, and says whether it did. */
export function leaveIfAskedTooLong(context: Context, lane: Lane): boolean {
  const askedMs = lane.politeness.askedMs(context.clock.monotonic());
  if (askedMs <= context.rules.settings.patienceMs) return false;
  lane.health.failure = failure(
    "busy",
    `it asked us to wait ${formatDuration(askedMs)}, which is longer than --patience`,
  );
  leave(context, lane, "lost");
  return true;
}

/** Leaves an origin whose robots.txt would always have expired by the time its Crawl-delay allowed a page. */
export function leaveIfDelayIsEndless(context: Context, lane: Lane): boolean {
  const delayMs = lane.robots?.rules?.crawlDelayMs ?? 0;
  if (delayMs < ROBOTS_MS) return false;
  lane.health.failure = failure("robots", `its Crawl-delay of ${formatDuration(delayMs)} leaves no time for a page`);
  leave(context, lane, "lost");
  return true;
}

/** Notes a try that found no one at the origin. What had failed there waits with all its retries. */
export function noteOutage(context: Context, lane: Lane, why: Failure, slept: boolean): void {
  const { log, rules, stopwatch } = context;
  const { health } = lane;
  if (!health.isDown) {
    log.silence++;
    if (health.patient) log.waitsFor(lane, why.message, rules.settings.patienceMs);
  }
  log.anyMissed = true;
  for (const suspect of lane.suspects.splice(0)) {
    // A page that brings its server down each time is judged when the origin is back, or the run would never end.
    if (++suspect.task.outages >= OUTAGE_ROUNDS) lane.suspects.push(suspect);
    else lane.again(suspect.task, 0);
  }
  lane.forgive();
  lane.mustProbe = true;
  if (!health.missed(why, stopwatch.read(), slept, rules.settings)) {
    leave(context, lane, health.patient ? "lost" : "unreachable");
  }
}
