import { formatDuration } from "../parse/units.js";
import type { Context } from "./context.js";
import type { Lane, Leaving } from "./lane.js";
import type { Task } from "./task.js";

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
  const askedMs = lane.pace.askedMs(context.clock.monotonic());
  if (askedMs <= context.rules.settings.patienceMs) return false;
  lane.reach.error = `busy: it asked us to wait ${formatDuration(askedMs)}, which is longer than --patience`;
  leave(context, lane, "lost");
  return true;
}

/** Notes a try that found no one at the origin. What had failed there waits with all its retries. */
export function noteOutage(context: Context, lane: Lane, error: string, slept: boolean): void {
  const { log, rules, stopwatch } = context;
  const { reach } = lane;
  if (!reach.isDown) {
    log.silence++;
    const patience = formatDuration(rules.settings.patienceMs);
    if (reach.patient) log.warn(`${lane.origin} does not answer (${error}); waiting up to ${patience} for it`);
  }
  log.anyMissed = true;
  for (const { task } of lane.suspects.splice(0)) {
    task.tries = 0;
    lane.again(task, 0);
  }
  lane.mustProbe = true;
  if (!reach.missed(error, stopwatch.read(), slept, rules.settings)) {
    leave(context, lane, reach.patient ? "lost" : "unreachable");
  }
}
