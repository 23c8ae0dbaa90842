import { isIP } from "node:net";
import { withoutBrackets } from "../../fetch/address.js";
import type { FetchResult } from "../../model/fetcher.js";
import { LIMITS } from "../../model/limits.js";
import { OUTAGE_ROUNDS, retryPauseMs, troubleOf, UNREACHABLE_ROUNDS } from "../../policy/failure.js";
import { errorOf, failure, failureOf, isSuccess, pageBodyLimit, redirectOf } from "../../policy/outcome.js";
import { isReusable } from "../../policy/visit.js";
import type { Suspect, Task } from "../frontier/fetch-item.js";
import type { Lane } from "../frontier/origin-queue.js";
import { isGivenUp, leave, leaveIfAskedTooLong, putBack } from "../frontier/retire.js";
import type { Context } from "../run/context.js";
import type { Ask } from "./downloader.js";
import { concludePage } from "./page.js";
import { render } from "./render.js";
import { concludeSitemap } from "./sitemap.js";

/** One try at a page or a sitemap: it ends in a result, another try, or a question about the origin. */
export async function attempt(context: Context, lane: Lane, task: Task, onAnswer: () => void): Promise<void> {
  const sources = Number(task.claim.role === "page" ? task.claim.seedId !== null : task.claim.role === "sitemap");
  lane.sourcesInFlight += sources;
  try {
    await tryOnce(context, lane, task, onAnswer);
  } finally {
    lane.sourcesInFlight -= sources;
  }
}

async function tryOnce(context: Context, lane: Lane, task: Task, onAnswer: () => void): Promise<void> {
  const { requests, rules, stopwatch, log } = context;
  const { health } = lane;
  const { outages } = health;
  const startedAt = stopwatch.read();
  lane.inFlight++;
  lane.isTrying = task.outages > 0;
  const answer = await requests.send(lane, askFor(context, lane, task), rules.settings);
  lane.inFlight--;
  lane.isTrying = false;
  context.pending.touch(lane);
  if (!answer) return;
  onAnswer();

  const { result } = answer;
  const trouble = troubleOf(result);
  if (trouble === null && !isCutOff(lane, result)) {
    if (result.kind === "response" && !health.isDown) log.answered(lane);
    lane.upAt = Math.max(lane.upAt, startedAt);
    health.served();
    return conclude(context, lane, task, result);
  }
  if (answer.slept || health.isDown || health.outages !== outages || isGivenUp(lane))
    return putBack(context, lane, task);
  // A bare 5xx may come from a gateway in front of a dead site, so it is no sign of life.
  if (result.status === 429 || answer.retryAfterMs !== null) log.answered(lane);
  if (trouble === "refused" && leavesBusyOrigin(context, lane, result)) return putBack(context, lane, task);

  const isLastTry = task.tries >= rules.settings.retries;
  // Only a good answer since its previous try shows that the status is the page's own.
  const isVouchedFor = task.failedAt !== null && lane.upAt > task.failedAt;
  task.failedAt = stopwatch.read();
  if ((trouble === "refused" || trouble === "server") && (isLastTry ? isVouchedFor : health.patient)) {
    return holdAgainst(context, lane, { task, result });
  }
  lane.suspects.push({ task, result });
  lane.mustProbe = true;
}

/** Spends a try on a failure that is known to be the page's own. */
export async function holdAgainst(context: Context, lane: Lane, { task, result }: Suspect): Promise<void> {
  if (task.outages >= OUTAGE_ROUNDS) return conclude(context, lane, task, result);
  if (troubleOf(result) === "unreachable") {
    if (++task.misses < UNREACHABLE_ROUNDS) return putBack(context, lane, task, retryPauseMs(1));
  } else if (task.tries++ < context.rules.settings.retries) {
    return putBack(context, lane, task, retryPauseMs(task.tries));
  }
  return conclude(context, lane, task, result);
}

/** A site that we have crawled does not turn private: some network is answering DNS in its place. */
export function isCutOff(lane: Lane, result: FetchResult): boolean {
  if (result.kind !== "failure" || result.code !== "private-address" || isIP(withoutBrackets(lane.host))) return false;
  return lane.hadPages || lane.upAt > Number.NEGATIVE_INFINITY;
}

function leavesBusyOrigin(context: Context, lane: Lane, result: FetchResult): boolean {
  if (leaveIfAskedTooLong(context, lane)) return true;
  if (lane.health.refused(context.stopwatch.read(), context.rules.settings)) return false;
  lane.health.failure = failure("busy", `${errorOf(result)} for longer than --patience`);
  leave(context, lane, "lost");
  return true;
}

function askFor({ rules: { settings, extractions } }: Context, { hostSeeds }: Lane, { claim, url, tries }: Task): Ask {
  const isRepeat = tries > 0;
  if (claim.role === "check") return { url, hostSeeds, isRepeat, validators: null, bodyLimit: () => 0 };
  if (claim.role === "sitemap") {
    const bodyLimit = (status: number): number => (isSuccess(status) ? LIMITS.sitemapBytes : 0);
    return { url, hostSeeds, isRepeat, validators: claim, bodyLimit };
  }
  const extraction = extractions.for(url);
  return {
    url,
    hostSeeds,
    isRepeat,
    // What scripts make of a page may change while its HTML does not.
    validators: !extraction.renders && isReusable(claim.previous, extraction.capture) ? claim.previous : null,
    bodyLimit: (status, headers) => pageBodyLimit(claim, status, headers, settings),
  };
}

async function conclude(context: Context, lane: Lane, task: Task, result: FetchResult): Promise<void> {
  const { pending } = context;
  const { claim } = task;
  if (claim.role === "check") {
    const { status = null } = result;
    const failure = result.kind === "failure" || result.status >= 400 ? failureOf(result) : null;
    return pending.add(lane, task, {
      kind: "check",
      claim,
      status,
      failure,
      redirectTo: redirectOf(result, claim.url),
    });
  }
  const bytes = result.kind === "response" ? (result.body?.length ?? 0) : 0;
  await pending.whileReading(lane, bytes, async () => {
    if (claim.role === "sitemap") return concludeSitemap(context, lane, task, claim, result);
    if (!context.rules.extractions.for(claim.url).renders) return concludePage(context, lane, task, claim, result);
    const rendered = await render(context, lane, claim.url, result);
    if (!rendered) return;
    const hasFailed = rendered !== result && troubleOf(rendered) !== null;
    return hasFailed
      ? holdAgainst(context, lane, { task, result: rendered })
      : concludePage(context, lane, task, claim, rendered);
  });
}
