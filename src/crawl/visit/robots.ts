import { LIMITS } from "../../model/limits.js";
import type { Settings } from "../../model/settings.js";
import { isCutOff, troubleOf, wantsResend } from "../../policy/failure.js";
import { errorOf, failure, failureOf, isSuccess, redirectOf } from "../../policy/outcome.js";
import { wallInAnswer } from "../../policy/walls/answer.js";
import type { Download, FetchItem, VisitEnd } from "../fetch-item.js";

/** What an answer on the way to robots.txt means (RFC 9309, section 2.3.1). */
export function readRobots(
  { origin, url, hops, hostSeeds }: FetchItem,
  download: Download,
  { ignoreRobots, allowPrivate }: Pick<Settings, "ignoreRobots" | "allowPrivate">,
  readAt: number,
): VisitEnd<never> {
  const { result } = download;
  const target = redirectOf(result, url);
  if (target !== null && hops < LIMITS.robotsRedirectHops) return { kind: "redirected", url: target, download };

  const trouble = troubleOf(result);
  // A program's own fetcher may refuse an address that we allow, and would be asked again without end.
  const isRefused = isCutOff(result, origin.isKnownPublic || allowPrivate || hostSeeds.named);
  const isSilent = trouble === "unreachable" || trouble === "broken-off" || isRefused;
  if (wantsResend(result) || (hops === 0 && isSilent))
    return { kind: "origin-down", failure: failureOf(result), download };

  // A garbled answer is a server error, and no leave to go ahead.
  const isPrivate = result.kind === "failure" && result.code === "private-address";
  const isUnread = trouble !== null || (result.kind === "failure" && !isPrivate);
  if (isUnread && !ignoreRobots) {
    const wall = wallInAnswer(url, result);
    if (wall?.kind === "blocked") return { kind: "turned-away", failure: wall, isOutage: false };
    return { kind: "origin-down", failure: failure("robots", errorOf(result)), download };
  }

  // A file that is unavailable, or behind too many redirects, forbids nothing.
  const body = result.kind === "response" && isSuccess(result.status) ? result.body : null;
  const state = body ? "found" : isPrivate && hops === 0 ? "private" : "none";
  return { kind: "robots-read", robots: { readAt, state, body }, isKept: !isUnread, download };
}
