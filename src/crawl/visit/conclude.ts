import type { Clock } from "../../model/clock.js";
import type { Hooks } from "../../model/hooks.js";
import type { ChangeDetail } from "../../model/page.js";
import type { PageClaim } from "../../model/work.js";
import { readPageNotes, writePageNotes } from "../../policy/change/notes.js";
import { noiseKeyOf, signedLines } from "../../policy/change/set-aside.js";
import type { Outcome } from "../../policy/outcome.js";
import { planVisit, type VisitPlan } from "../../policy/visit.js";
import type { CurrentRules } from "../active-rules.js";
import type { Extracted } from "../extract/extract.js";
import type { VisitEnd } from "../fetch-item.js";
import type { PageResult } from "../result.js";
import { type ComparedPage, failed } from "./page-state.js";
import type { Verdict } from "./quarantine.js";
import { returnedAfter } from "./returned-fields.js";
import { judgeRole } from "./role.js";
import { missing } from "./screen.js";

/** A visit whose record is planned, and not yet stored. */
export interface Concluded {
  claim: PageClaim;
  plan: VisitPlan;
  outcome: Outcome;
  extracted: Extracted | null;
}

/** What the program's hooks have decided on a page. */
export interface Steered extends Pick<PageResult, "enqueued" | "refused" | "accepted"> {
  /** What `onPage` returned, as JSON; undefined if it said nothing of fields. */
  fields?: string | null | undefined;
}

export interface ConcludeParts {
  active: Pick<CurrentRules, "rules" | "runAt">;
  clock: Pick<Clock, "now">;
  /** Null if the program gave no `onPage`. */
  onPage: Exclude<Hooks["onPage"], undefined> | null;
  /** Hands a page to the program's hooks, if it gave any. Gives null if the run is ending, and the page then stays due. */
  steer?: ((visit: Concluded) => Promise<Steered | null>) | undefined;
}

/** Plans what the verdict changes in the page's record, and hands the page to the user. */
export async function concludePage(
  compared: ComparedPage,
  verdict: Verdict,
  parts: ConcludeParts,
): Promise<VisitEnd<never>> {
  const { origin, claim, status, extraction, difference } = compared;
  const { active } = parts;
  let page = verdict.kind === "placeholder" ? failed(compared, verdict.failure) : compared;
  if (verdict.kind === "gone") page = missing(page, status ?? 404);
  const { outcome, extracted, isJudged, notes } = page;
  // A failure of another kind says nothing about a placeholder or a redirect that was seen before.
  const before = outcome.kind === "failed" ? notes : {};
  const standIn = verdict.kind === "placeholder" ? verdict.note : before.standIn;
  const awaySince = page.awaySince ?? before.awaySince;
  const isForMember = extracted ? extracted.audience === "member" || undefined : notes.isForMember;
  // What was seen of a wall says nothing of the page.
  const learned = outcome.kind === "failed" ? readPageNotes(claim.previous?.notes) : notes;
  const { ownRole, family } = judgeRole(page, active.rules);
  const now = parts.clock.now();
  const differs = verdict.kind === "changed";
  const patch = !differs && extracted?.body?.kind === "html" ? (page.latest?.patch ?? null) : null;
  const plan = planVisit({
    claim,
    outcome,
    content: extracted && patch !== null ? { ...extracted.content, patch } : (extracted?.content ?? page.patched),
    differs,
    detail: differs ? detailOf(page) : undefined,
    notes: writePageNotes({ ...learned, standIn, awaySince, isForMember }),
    identity: page.identity,
    ownRole,
    responseMs: page.responseMs,
    capture: extraction.capture,
    now,
    runAt: parts.active.runAt(now),
  });
  const steered = parts.steer ? await parts.steer({ claim, plan, outcome, extracted }) : {};
  if (!steered) return { kind: "stopped" };
  const { fields, enqueued, refused, accepted } = steered;
  const hasHook = parts.onPage !== null;

  const bytes = extracted?.body?.bytes ?? (outcome.kind === "content" ? outcome.html : null);
  const isShell = extracted?.isShell ?? null;
  const result: PageResult = {
    kind: "page",
    claim,
    status,
    plan,
    body:
      extracted?.body && bytes && patch === null
        ? { hash: extracted.body.hash, kind: extracted.body.kind, bytes }
        : null,
    found: extracted && {
      links: extracted.links,
      linkMarks: extracted.linkMarks,
      pageMarks: extracted.pageMarks,
      feeds: extracted.feeds,
      assets: extracted.assets,
      media: extracted.media,
      otherLinks: extracted.otherLinks,
    },
    family,
    actions: page.actions,
    isShell: isShell && !extraction.renders,
    dry: isJudged && origin.memory.traps.judge(claim.url, claim.depth, extracted?.marks ?? null),
    isInDoubt: standIn !== undefined,
    isSignedOut: page.isSignedOut === true,
    templateLine: verdict.kind === "template" ? (difference?.example ?? "") : null,
    selectors: plan.crawled.state === "ok" ? triedSelectors(page) : [],
    enqueued,
    refused,
    accepted,
    returned: returnedAfter({ previous: claim.previous, plan, fields, hasHook, selectors: extraction.fields }),
  };
  return { kind: "done", results: [result] };
}

/** What to store with a change. Lines that have proved to be the whole site's are added to its noise. */
function detailOf({ origin, claim, difference }: ComparedPage): ChangeDetail | undefined {
  if (!difference?.detail?.noise) return difference?.detail;
  const comparedAt = claim.previous?.lastCrawledAt ?? 0;
  const linesOf = (isShared: boolean): string[] =>
    difference.edits.flatMap((edit) =>
      edit.lines && (origin.memory.whoseEdits([edit], comparedAt) === "shared") === isShared
        ? signedLines(edit.lines)
        : [],
    );
  const own = new Set(linesOf(false));
  const noise = [
    ...difference.detail.noise,
    ...linesOf(true).flatMap((line) => (own.has(line) ? [] : noiseKeyOf(line))),
  ];
  return noise.length > 0 ? { noise } : undefined;
}

function triedSelectors({ extraction, notes: { selectors } }: ComparedPage): PageResult["selectors"] {
  if (!selectors) return [];
  return (["changeSelector", "ignoreSelector"] as const).flatMap((name) => {
    const selector = extraction[name];
    return selector ? { name, selector, matches: !selectors.unmatched.includes(name) } : [];
  });
}
