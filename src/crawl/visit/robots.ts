import { reconsider } from "../../admin/rescope.js";
import type { FetchResult } from "../../model/fetcher.js";
import { LIMITS } from "../../model/limits.js";
import type { StoredRobots } from "../../model/origin.js";
import { parseRobots } from "../../parse/robots.js";
import { MINUTE } from "../../parse/units.js";
import { normalizeUrl, splitUrl } from "../../parse/url.js";
import { troubleOf } from "../../policy/failure.js";
import { errorOf, failure, failureOf, isSuccess, redirectOf } from "../../policy/outcome.js";
import { ROBOTS_MS } from "../../policy/recrawl.js";
import type { Lane } from "../frontier/origin-queue.js";
import { isGivenUp, leaveIfAskedTooLong, noteOutage } from "../frontier/retire.js";
import type { Context } from "../run/context.js";
import { holdAgainst, isCutOff } from "./visit.js";

/** Whether robots.txt has to be read before the lane's next request. */
export function needsRobots({ rules, clock }: Context, { robots, hostSeeds }: Lane): boolean {
  const { settings } = rules;
  if (!robots) return !settings.ignoreRobots || settings.sitemaps;
  if (robots.state === "private" && (settings.allowPrivate || hostSeeds.named)) return true;
  const ageMs = clock.now() - robots.readAt;
  return ageMs >= ROBOTS_MS || ageMs < -MINUTE;
}

/** Puts a robots.txt in force. If it is up to date, also announces the origin's sitemaps. */
export function adoptRobots(context: Context, lane: Lane, stored: StoredRobots): void {
  const { settings, agent, scope, recrawl } = context.rules;
  const parsed = stored.body && parseRobots(stored.body, agent);
  const delayBefore = lane.delayMs;
  lane.robots = { ...stored, rules: settings.ignoreRobots ? null : parsed };
  if (lane.delayMs > delayBefore) context.log.crawlDelay(lane);

  const owner = `${lane.origin}/`;
  const isCrawled = stored.state !== "private" && scope.coversOrigin(owner, lane.hostSeeds);
  if (!isCrawled || !recrawl.reads("sitemap") || needsRobots(context, lane)) return;
  const urls = new Set(parsed?.sitemaps.flatMap((written) => normalizeUrl(written, owner) ?? []));
  const source = urls.size > 0 ? "sitemap" : "guess";
  if (urls.size === 0) urls.add(`${owner}sitemap.xml`);
  const named = Array.from(urls, (url) => ({ url, source, owner, nesting: 0, foundOn: null }) as const);
  context.pending.add(lane, null, { kind: "sitemap", read: null, entries: [], named });
}

/** One request for robots.txt. It is also how a run finds out whether an origin is up. */
export async function probe(context: Context, lane: Lane): Promise<void> {
  lane.probing = true;
  try {
    await askForRobots(context, lane);
  } finally {
    lane.probing = false;
  }
}

async function askForRobots(context: Context, lane: Lane): Promise<void> {
  const { requests, rules, log, stopwatch } = context;
  const { url, hops, hostSeeds } = lane.robotsHop ?? {
    url: `${lane.origin}/robots.txt`,
    hops: 0,
    hostSeeds: lane.hostSeeds,
  };
  // Only a request that started after a failure can show that the origin outlived it.
  const vouchedFor = lane.suspects.length;
  const startedAt = stopwatch.read();
  const bodyLimit = (status: number): number => (isSuccess(status) ? LIMITS.robotsBytes + 1 : 0);
  const answer = await requests.send(
    lane,
    { url, hostSeeds, validators: null, bodyLimit, truncate: true, isRobots: true },
    rules.settings,
  );
  context.pending.touch(lane);
  lane.robotsHop = null;
  if (!answer || isGivenUp(lane)) return;

  const { result } = answer;
  const target = redirectOf(result, url);
  if (target !== null && hops < LIMITS.robotsRedirectHops) {
    lane.robotsHop = { url: target, hops: hops + 1, hostSeeds: (await rules.hostSeedsFor([target]))(target) };
    return;
  }
  const trouble = troubleOf(result);
  // RFC 9309, section 2.3.1.4: a garbled answer is a server error, and no leave to go ahead.
  const isUnread = trouble !== null || (result.kind === "failure" && result.code !== "private-address");
  const isSilent = hops === 0 && (trouble === "unreachable" || trouble === "broken-off");
  const isIgnored = isUnread && !isSilent && rules.settings.ignoreRobots;
  if ((isUnread && !isIgnored) || (hops === 0 && isCutOff(lane, result))) {
    if (answer.retryAfterMs !== null) lane.health.patient = true;
    noteOutage(
      context,
      lane,
      isSilent || !isUnread ? failureOf(result) : failure("robots", errorOf(result)),
      answer.slept,
    );
    if (!isGivenUp(lane)) leaveIfAskedTooLong(context, lane);
    return;
  }

  const robots = robotsFrom(result, hops, context.clock.now());
  if (robots.state === "private") lane.health.answered();
  else {
    log.answered(lane);
    lane.upAt = startedAt;
  }
  const suspects = lane.suspects.splice(0, vouchedFor);
  lane.mustProbe = lane.suspects.length > 0;
  const verdicts = suspects.map((suspect) => holdAgainst(context, lane, suspect));
  // A later run that obeys robots.txt must not take a 5xx for leave to go ahead.
  await Promise.all([...verdicts, isIgnored ? adoptRobots(context, lane, robots) : keepRobots(context, lane, robots)]);
}

/** RFC 9309, section 2.3.1: a file that is unavailable, or behind too many redirects, forbids nothing. */
function robotsFrom(result: FetchResult, hops: number, readAt: number): StoredRobots {
  if (result.kind === "failure") {
    return { readAt, state: result.code === "private-address" && hops === 0 ? "private" : "none", body: null };
  }
  const body = isSuccess(result.status) ? result.body : null;
  return { readAt, state: body ? "found" : "none", body };
}

async function keepRobots(context: Context, lane: Lane, robots: StoredRobots): Promise<void> {
  const { store, pending } = context;
  const before = lane.robots;
  adoptRobots(context, lane, robots);
  const none = new Uint8Array();
  const isSame = before?.state === robots.state && Buffer.compare(before.body ?? none, robots.body ?? none) === 0;
  if (!before || isSame || robots.state === "private") return store.frontier.saveRobots(lane.id, robots);

  // Saved last, so that after a kill in between the change is noticed again.
  pending.afterCommit(lane, async () => {
    await reconsider(store, context.rules, lane.id, (url) => !lane.robots?.rules?.blockedBy(splitUrl(url).target));
    await store.frontier.saveRobots(lane.id, robots);
    lane.outdated = true;
  });
}
