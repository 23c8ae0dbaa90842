import { MARK, UNMARKED } from "../../model/link-marks.js";
import type { Crawled } from "../../model/page.js";
import type { PageClaim } from "../../model/work.js";
import type { Outcome } from "../../policy/outcome.js";
import { NO_SIGNS, readAddress } from "../../policy/roles/address.js";
import { isTool, weightBefore } from "../../policy/roles/judge.js";
import { namesSignIn } from "../../policy/walls/sign-in.js";
import type { Rules } from "../../rules.js";
import type { Origin } from "../origin.js";
import type { ComparedPage, RoleHints } from "./page-state.js";

export interface Judged {
  /** Null if this visit says nothing of it. */
  ownRole: Crawled["ownRole"];
  /**
   * Its URL's family. It is stored for a tool or a redirect, so that the pages found through it can be credited to the
   * family. It is also stored for a page that may be a view of another.
   */
  family: string | null;
}

export function hintsFor(
  { memory }: Origin,
  { url, finder, marks, previous }: PageClaim,
  { kind }: Outcome,
): RoleHints {
  const address = kind === "unmodified" ? NO_SIGNS : readAddress(url, finder?.url ?? null);
  const site = {
    noindexTells: memory.isIndexed,
    hasNofollowLinks: (marks & MARK.rel) !== 0,
    isFoundOnTool: finder?.kind === "tool",
    isFromSitemap: finder?.kind === "sitemap",
    hasToolFamily: memory.tools.hasTools(address.family),
    wasContent: previous?.ownRole === "content",
  };
  return { address, site, areTelling: weightBefore(address, site) > 1 };
}

/** Says whether a page is a tool, and lets its site learn from that. */
export function judgeRole(page: ComparedPage, { scope, settings }: Pick<Rules, "scope" | "settings">): Judged {
  const { origin, claim, outcome, extracted, hints } = page;
  const { url, previous, finder } = claim;
  const { address, site } = hints;
  const { tools } = origin.memory;
  if (outcome.kind === "redirect" || outcome.kind === "missing") {
    // A redirect to a sign-in page, or a missing page behind `rel=nofollow` links, was a wasted request and counts as a
    // tool.
    const isVain = outcome.kind === "redirect" ? outcome.to !== null && namesSignIn(outcome.to) : site.hasNofollowLinks;
    if (isVain && !previous && address.isDerived) tools.noteTool(url, address, site.hasNofollowLinks);
    return { ownRole: null, family: outcome.kind === "redirect" ? address.family : null };
  }
  if (outcome.kind === "failed") return { ownRole: null, family: null };
  const isExempt = scope.isContent(url) || (claim.seedId !== null && !page.isSignInForm);
  if (!extracted) return { ownRole: isExempt ? "content" : null, family: null };

  const { signs } = extracted;
  if (!isExempt && (page.isSignInForm || (signs !== null && isTool(address, site, signs)))) {
    const mayLead =
      signs?.hasLinks === true &&
      !signs.isMostlyForm &&
      !signs.hasEditor &&
      (extracted.pageMarks === UNMARKED || settings.ignoreNofollow);
    if (previous?.ownRole !== "tool") tools.noteTool(url, address, site.hasNofollowLinks, mayLead);
    return { ownRole: "tool", family: address.family };
  }
  // A tool that has passed for content must not make its site look like a staging site.
  if (signs && !(signs.noindex && hints.areTelling)) origin.memory.noteIndexing(!signs.noindex);
  if (previous?.ownRole !== "content" && signs) tools.noteContent(address.family);
  if (!previous && finder?.family) tools.noteContent(finder.family, finder.url);
  return { ownRole: "content", family: address.mayBeView ? address.family : null };
}
