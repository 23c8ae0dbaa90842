import type { Failure } from "../../../model/failure.js";
import { failureAt } from "../../../policy/walls/answer.js";
import type { FetchItem, VisitEnd } from "../../fetch-item.js";
import { type ComparedPage, failed } from "../page-state.js";
import type { Access } from "./access.js";
import type { Session } from "./session.js";

/** The page as it is to be recorded, and why its site is left for this run, if it is. Or else the end of its visit. */
export type Admitted = { page: ComparedPage; turnedAway?: Failure } | { end: VisitEnd<never> };

interface AdmitParts {
  access: Pick<Access, "isBlocked" | "judgeSignIn">;
  session: Pick<Session, "noteServed">;
}

/** What a page that has been screened says of our access to its whole site. */
export async function admitPage(
  item: FetchItem,
  page: ComparedPage,
  generation: number,
  { access, session }: AdmitParts,
): Promise<Admitted> {
  const { origin, claim, outcome, extracted, notes, difference, standIn } = page;
  const failure = outcome.kind === "failed" ? outcome.failure : outcome.kind === "redirect" ? outcome.wall : undefined;
  if (failure?.kind === "blocked") return (await access.isBlocked(item)) ? { page, turnedAway: failure } : { page };

  const isRefused = failure?.kind === "sign-in" || (page.status === 403 && claim.previous?.presence === "live");
  const hasTurnedGuest = notes.isForMember === true && extracted?.audience === "guest";
  if ((isRefused || hasTurnedGuest) && !page.isForMember && page.isCovered) {
    const verdict = await access.judgeSignIn(item, page, generation);
    if (verdict.kind === "ended") return verdict;
    if (verdict.kind === "lost") {
      const lost = {
        ...failed(page, failure?.kind === "sign-in" ? failure : failureAt({ kind: "sign-in" })),
        isSignedOut: true,
      };
      return verdict.isCertain ? { page: lost, turnedAway: verdict.failure } : { page: lost };
    }
  }
  if ((outcome.kind === "content" || outcome.kind === "unmodified") && !standIn && !page.isSignInForm) {
    const isMember = extracted ? extracted.audience === "member" : notes.isForMember === true;
    origin.memory.answers.noteGood(claim.url, { isMember, differs: difference !== null });
    if (page.isCovered) session.noteServed(isMember);
  }
  return { page };
}
