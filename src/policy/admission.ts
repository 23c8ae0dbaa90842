import type { Claim } from "../model/work.js";
import type { Robots } from "../parse/robots.js";
import { splitUrl } from "../parse/url.js";
import type { TrapGuard } from "./traps/guard.js";

/** What is known of a URL's origin just before its request. */
export interface Gatekeepers {
  robots: Robots | null;
  /** The origin's address is private, and no seed names it. */
  isPrivate: boolean;
  /** Null if the trap guard is off, or has let this URL pass already. */
  traps: Pick<TrapGuard, "cuts"> | null;
}

export type Refusal = { reason: "robots"; rule: string } | { reason: "private-address" } | { reason: "trap" };

/**
 * Why a claimed URL is not requested after all; null if it is. These rules rest on what a run learns of a site, so they
 * are applied as late as can be. A rule that needs only the URL and the settings belongs in `ScopeRules.skipFor`.
 */
export function refusalOf(claim: Claim, url: string, { robots, isPrivate, traps }: Gatekeepers): Refusal | null {
  if (isPrivate) return { reason: "private-address" };
  const rule = robots?.blockedBy(splitUrl(url).target);
  if (rule) return { reason: "robots", rule };
  return claim.role === "page" && claim.doubtful && traps?.cuts(url, claim.depth) ? { reason: "trap" } : null;
}
