// Tells a page from the walls that may stand in its place.
import type { Clock } from "../../model/clock.js";
import { hasLasted } from "../../policy/change/placeholders.js";
import { failure, isPermanent, type Outcome } from "../../policy/outcome.js";
import { failureAt } from "../../policy/walls/answer.js";
import type { Wall } from "../../policy/walls/page.js";
import { leadsToSignIn, namesSignIn } from "../../policy/walls/sign-in.js";
import type { PageStore } from "../../store/pages.js";
import type { CurrentRules } from "../active-rules.js";
import type { Session } from "./access/session.js";
import { type ComparedPage, failed } from "./page-state.js";
import { asFileDifference, screenOther, wasReadFile } from "./screen-file.js";

export interface ScreenParts {
  active: Pick<CurrentRules, "rules">;
  clock: Pick<Clock, "now">;
  pages: Pick<PageStore, "page">;
  session: Pick<Session, "loginUrl">;
}

/** A page that had this much has not been edited down to a bare line. */
const LONG_CHARS = 400;
const NOT_FOUND_PATH = /\/(?:404|(?:page-?)?not-?found)(?:\.\w+|\/)?(?:\?|$)/i;
const BLANK_BYTES = 4;
const MOST_HOPS = 5;

/** Gives the page as a failure if it is a wall, and with a `standIn` if time has to tell. */
export function screenPage(compared: ComparedPage, parts: ScreenParts): ComparedPage | Promise<ComparedPage> {
  const page = asFileDifference(compared);
  const { claim, outcome, difference } = page;
  const { url, previous } = claim;
  const isLive = previous?.presence === "live";
  if (parts.active.rules.scope.isContent(url))
    return { ...page, difference: difference && { ...difference, likeness: null, drastic: false } };
  if (outcome.kind === "redirect") return screenRedirect(page, outcome, parts);
  if (outcome.kind === "missing") return isLive && outcome.status === 404 ? { ...page, standIn: "404" } : page;
  if (outcome.kind !== "content") return page;
  if (!outcome.html) return screenOther(page, outcome, parts);
  const screened = screenHtml(page, outcome.html, outcome.status, parts);
  // A site that has lost a file may well answer with its home page.
  return screened === page && difference && wasReadFile(page) ? { ...page, standIn: "type" } : screened;
}

function screenHtml(page: ComparedPage, html: Uint8Array, status: number, parts: ScreenParts): ComparedPage {
  const { claim, extracted, difference } = page;
  const { url, previous } = claim;
  const wall = wallIn(page);
  if (!wall) return page;
  switch (wall.kind) {
    case "sign-in":
    case "maybe-sign-in": {
      const isOwnAddress =
        url === parts.session.loginUrl || namesSignIn(url) || (page.hints.address.namesTool && claim.seedId === null);
      if (isOwnAddress && previous?.ownRole !== "content") return { ...page, isSignInForm: true };
      const isWall = wall.kind === "sign-in" || (difference?.drastic === true && extracted?.audience !== "member");
      return isWall ? { ...failed(page, failureAt(wall)), isForMember: extracted?.audience === "member" } : page;
    }
    case "challenge":
    case "parked":
      return failed(page, failureAt(wall));
    default:
      if (wall.kind === "not-found" && previous?.presence !== "live") return missing(page, status);
      // A page that never had more has lost nothing, unless it has not even any markup.
      if (wall.kind === "bare" && (difference?.charsBefore ?? 0) < LONG_CHARS) return page;
      if (wall.kind === "empty" && (previous?.version ? difference?.charsBefore === 0 : html.length > BLANK_BYTES))
        return page;
      return previous?.version && !difference?.drastic ? page : { ...page, standIn: wall.kind };
  }
}

/** The same page as one that is not there, whatever its status says. */
export function missing<Page extends ComparedPage>(page: Page, status: number): Page {
  return { ...page, outcome: { kind: "missing", status }, extracted: null, patched: null, difference: null };
}

/** In a language that we have no words for, a sign-in page is a short one that has pushed aside what a member saw. */
function wallIn({ extracted, difference }: ComparedPage): Wall | null {
  const wall = extracted?.wall ?? null;
  const isTurnedAway = extracted?.audience === "guest" && extracted.isBrief && difference?.drastic;
  return wall ?? (isTurnedAway ? { kind: "sign-in" } : null);
}

async function screenRedirect(
  page: ComparedPage,
  outcome: Extract<Outcome, { kind: "redirect" }>,
  parts: ScreenParts,
): Promise<ComparedPage> {
  const { claim, notes, isCovered } = page;
  const { to, status } = outcome;
  const isLive = claim.previous?.presence === "live";
  if (to === null) return page;
  // Most sites have an "account" link that leads a guest to sign in, and that is no failure.
  if ((isLive || isCovered || claim.seedId !== null) && leadsToSignIn(claim.url, to, status, isCovered)) {
    const wall = failure("sign-in", "the site redirects to its sign-in page");
    return { ...page, outcome: { ...outcome, wall }, difference: null };
  }
  if (isPermanent(status) || !(isLive || notes.awaySince)) return page;
  const now = parts.clock.now();
  const away = { ...page, awaySince: notes.awaySince ?? now };
  return hasLasted(away.awaySince, now) && (await endsNowhere(to, parts)) ? missing(away, status) : away;
}

async function endsNowhere(start: string, { pages }: ScreenParts): Promise<boolean> {
  for (let [url, hops]: [string | null, number] = [start, 0]; url !== null && hops < MOST_HOPS; hops++) {
    const page = await pages.page(url);
    if (page?.state === "missing" || NOT_FOUND_PATH.test(url)) return true;
    url = page?.redirectTo ?? null;
  }
  return false;
}
