import { MARK } from "../model/link-marks.js";
import type { Claim } from "../model/work.js";
import type { Robots } from "../parse/robots.js";
import { splitUrl } from "../parse/url.js";
import { readAddress } from "./roles/address.js";
import { standsApart, type ToolFamilies } from "./roles/families.js";
import type { ScopeRules } from "./scope.js";
import type { TrapGuard } from "./traps/guard.js";

/** What is known of a URL's origin just before its request. */
interface Gatekeepers {
  robots: Robots | null;
  /** The origin's address is private, and no seed names it. */
  isPrivate: boolean;
  /** Null if the trap guard is off, or has let this URL pass already. */
  traps: Pick<TrapGuard, "cuts"> | null;
  tools: Pick<ToolFamilies, "isEmpty" | "skips">;
  scope: Pick<ScopeRules, "actionRule" | "isContent">;
}

type Refusal =
  | { reason: "robots"; rule: string }
  | { reason: "tool"; family: string }
  | { reason: "private-address" | "trap" | "action" };

/**
 * Why a claimed URL is not requested after all; null if it is. These rules rest on what a run learns of a site, so they
 * are applied as late as can be. A rule that needs only the URL and the settings belongs in `ScopeRules.skipFor`.
 */
export function refusalOf(claim: Claim, url: string, gatekeepers: Gatekeepers): Refusal | null {
  const { robots, isPrivate, traps, tools, scope } = gatekeepers;
  if (isPrivate) return { reason: "private-address" };
  const rule = robots?.blockedBy(splitUrl(url).target);
  if (rule) return { reason: "robots", rule };
  // These pass no scope: a sitemap may have redirected, and a check be from before the crawl had credentials.
  if (claim.role !== "page") {
    const isSeed = claim.role === "sitemap" && claim.source === "seed" && url === claim.url;
    return !isSeed && scope.actionRule(url) !== null ? { reason: "action" } : null;
  }
  if (claim.doubtful && traps?.cuts(url, claim.depth)) return { reason: "trap" };
  if (tools.isEmpty || claim.seedId !== null || claim.previous?.ownRole === "content") return null;
  const address = readAddress(url, claim.finder?.url ?? null);
  const { family } = address;
  const isSkipped = standsApart(address, (claim.marks & MARK.rel) !== 0) && tools.skips(family, url);
  return isSkipped && !scope.isContent(url) ? { reason: "tool", family } : null;
}
