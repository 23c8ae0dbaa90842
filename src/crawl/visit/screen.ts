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

export interface ScreenParts {
  active: Pick<CurrentRules, "rules">;
  clock: Pick<Clock, "now">;
  pages: Pick<PageStore, "page">;
  session: Pick<Session, "covers" | "loginUrl">;
}

/** What an error or a notice is sent as, where it is not HTML. */
const MESSAGE_TYPE = /^(?:text\/plain|application\/(?:problem\+)?json|(?:application|text)\/xml|)$/;
const NOT_FOUND_PATH = /\/(?:404|(?:page-?)?not-?found)(?:\.\w+|\/)?(?:\?|$)/i;
const MOST_HOPS = 5;

/** Gives the page as a failure if it is a wall, and with a `standIn` if time has to tell. */
export function screenPage(page: ComparedPage, parts: ScreenParts): ComparedPage | Promise<ComparedPage> {
  const { claim, outcome, extracted, difference } = page;
  const { url, previous } = claim;
  const isLive = previous?.presence === "live";
  if (parts.active.rules.scope.isContent(url))
    return { ...page, difference: difference && { ...difference, likeness: null, drastic: false } };
  if (outcome.kind === "redirect") return screenRedirect(page, outcome, parts);
  if (outcome.kind === "missing") return isLive && outcome.status === 404 ? { ...page, standIn: "404" } : page;
  if (outcome.kind !== "content") return page;
  if (isLive && !outcome.html && /html/.test(previous.contentType ?? "") && MESSAGE_TYPE.test(outcome.type ?? ""))
    return { ...page, standIn: "type" };

  const wall = wallIn(page, parts);
  if (!wall) return page;
  switch (wall.kind) {
    case "sign-in":
    case "password": {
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
      if (wall.kind === "not-found" && !isLive) return missing(page, outcome.status);
      // An empty page that never had more has lost nothing.
      if (wall.kind === "empty" && (!previous?.version || difference?.wasEmpty)) return page;
      return previous?.version && !difference?.drastic ? page : { ...page, standIn: wall.kind };
  }
}

/** The same page as one that is not there, whatever its status says. */
export function missing<Page extends ComparedPage>(page: Page, status: number): Page {
  return { ...page, outcome: { kind: "missing", status }, extracted: null, difference: null };
}

/** In a language that we have no words for, a sign-in page is a short one that has pushed aside what a member saw. */
function wallIn({ origin, extracted, difference }: ComparedPage, { session }: ScreenParts): Wall | null {
  if (!extracted || extracted.wall) return extracted?.wall ?? null;
  const isTurnedAway =
    extracted.audience === "guest" && extracted.isBrief && difference?.drastic && session.covers(origin);
  return isTurnedAway ? { kind: "sign-in" } : null;
}

async function screenRedirect(
  page: ComparedPage,
  outcome: Extract<Outcome, { kind: "redirect" }>,
  parts: ScreenParts,
): Promise<ComparedPage> {
  const { origin, claim, notes } = page;
  const { to, status } = outcome;
  const isLive = claim.previous?.presence === "live";
  const isCovered = parts.session.covers(origin);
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
