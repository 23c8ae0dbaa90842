import type { Failure } from "../../model/failure.js";
import type { FetchResult } from "../../model/fetcher.js";
import type { PageClaim } from "../../model/work.js";
import { writePageNotes } from "../../policy/change/notes.js";
import { failure, type Outcome, outcomeOf } from "../../policy/outcome.js";
import { isReusable, planVisit, type VisitPlan } from "../../policy/visit.js";
import type { CurrentRules } from "../active-rules.js";
import { type Extracted, extractOther } from "../extract/extract.js";
import type { PdfExtractor } from "../extract/pdf.js";
import type { VisitEnd } from "../fetch-item.js";
import type { Origin } from "../origin.js";
import type { PageResult } from "../result.js";
import type { Session } from "./access/session.js";
import type { CompareParts } from "./compare.js";
import { type ComparedPage, failed, type ReadPage } from "./page-state.js";
import type { Quarantine, Verdict } from "./quarantine.js";
import { hintsFor, judgeRole } from "./role.js";
import { missing } from "./screen.js";

/** What the last try at a page has brought. */
export interface Answer {
  result: FetchResult;
  /** The wall that it is, as far as that shows before it is read. */
  wall: Failure | null;
  /** The requests of its scripts that were held back as actions. */
  actions: number;
}

/** Hands a page to the user. Gives false if the run is ending, and the page then stays due. */
export type PageHook = (
  claim: PageClaim,
  plan: VisitPlan,
  outcome: Outcome,
  read: Extracted | null,
) => Promise<boolean>;

export interface PageParts extends CompareParts {
  active: Pick<CurrentRules, "rules" | "runAt">;
  pdfs: Pick<PdfExtractor, "read">;
  quarantine: Pick<Quarantine<unknown>, "examine" | "knowsPlaceholders">;
  session: Pick<Session, "covers" | "identityAt">;
  /** Null if the user gave no `onPage`. */
  onPage: PageHook | null;
  /** Aborted once the run takes no further results. */
  stopped: AbortSignal;
}

/** Extracts what the last try at a page has brought. Gives null if the run ended first. */
export async function readPage(
  origin: Origin,
  claim: PageClaim,
  { result, wall, actions }: Answer,
  parts: PageParts,
): Promise<ReadPage | null> {
  const { settings, extractions, agent } = parts.active.rules;
  const { store, requireSelector } = settings;
  const { url, previous } = claim;
  const extraction = extractions.for(url);
  const isStored = isReusable(previous, extraction.capture);
  const status = result.status ?? null;
  const outcome: Outcome = wall
    ? { kind: "failed", status, failure: wall }
    : outcomeOf(claim, result, isStored, settings);
  const isJudged = settings.trapGuard && !previous && outcome.kind !== "failed" && origin.memory.traps.wantsLook(url);
  const isCovered = settings.hasCredentials && parts.session.covers(origin);
  const hints = hintsFor(origin, claim, outcome);
  const page: ReadPage = {
    origin,
    claim,
    extraction,
    status,
    outcome,
    extracted: null,
    isJudged,
    hints,
    isCovered,
    actions,
  };
  if (outcome.kind !== "content") return page;

  const { headers, html } = outcome;
  if (outcome.pdf) {
    const pdf = await parts.pdfs.read(outcome.pdf);
    if (parts.stopped.aborted) return null;
    if ("problem" in pdf) return failed(page, failure("pdf", pdf.problem));
    const content = { title: pdf.title, text: pdf.lines, main: pdf.lines, fields: null };
    return { ...page, extracted: extractOther(headers, content, extraction, store) };
  }
  if (!html) return { ...page, extracted: extractOther(headers, null, extraction, store) };

  // A first visit has no use for the text, which the stored HTML can give later.
  const wantsText =
    previous !== null ||
    store !== "html" ||
    extraction.fields.length > 0 ||
    parts.onPage !== null ||
    parts.quarantine.knowsPlaceholders;
  page.extracted = await parts.pool.read({
    url,
    headers,
    html,
    agent,
    knownDigest: isStored && previous.ownRole !== null ? previous.digest : null,
    wantsMarks: isJudged,
    wantsAssets: settings.checkAssets,
    mayBeTool: hints.areTelling,
    wantsAudience: isCovered,
    ignoreNofollow: settings.ignoreNofollow,
    extraction: wantsText ? extraction : null,
    store,
    requireSelector,
  });
  const isHardWall = page.extracted?.wall?.kind === "challenge" || page.extracted?.wall?.kind === "sign-in";
  if (!page.extracted?.lacksRequired || isHardWall) return page;
  return failed(page, failure("require-selector", `the page has no ${requireSelector}`));
}

/** Plans what the verdict changes in the page's record, and hands the page to the user. */
export async function concludePage(
  compared: ComparedPage,
  verdict: Verdict,
  parts: PageParts,
): Promise<VisitEnd<never>> {
  const { origin, claim, status, extraction, difference } = compared;
  const { session, active } = parts;
  let page = verdict.kind === "placeholder" ? failed(compared, verdict.failure) : compared;
  if (verdict.kind === "gone") page = missing(page, status ?? 404);
  const { outcome, extracted, isJudged, notes } = page;
  // A failure of another kind says nothing about a placeholder or a redirect that was seen before.
  const before = outcome.kind === "failed" ? notes : {};
  const standIn = verdict.kind === "placeholder" ? verdict.note : before.standIn;
  const isForMember = extracted ? extracted.audience === "member" || undefined : notes.isForMember;
  const { ownRole, family } = judgeRole(page, active.rules);
  const now = parts.clock.now();
  const plan = planVisit({
    claim,
    outcome,
    content: extracted?.content ?? null,
    differs: verdict.kind === "changed",
    notes: writePageNotes({ noise: notes.noise, standIn, awaySince: page.awaySince ?? before.awaySince, isForMember }),
    identity: session.identityAt(origin, active.rules.settings),
    ownRole,
    capture: extraction.capture,
    now,
    runAt: parts.active.runAt(now),
  });
  if (parts.onPage && !(await parts.onPage(claim, plan, outcome, extracted))) return { kind: "stopped" };

  const bytes = extracted?.body?.bytes ?? (outcome.kind === "content" ? outcome.html : null);
  const isShell = extracted?.isShell ?? null;
  const result: PageResult = {
    kind: "page",
    claim,
    status,
    plan,
    body: extracted?.body && bytes ? { hash: extracted.body.hash, kind: extracted.body.kind, bytes } : null,
    found: extracted && {
      links: extracted.links,
      linkMarks: extracted.linkMarks,
      pageMarks: extracted.pageMarks,
      feeds: extracted.feeds,
      assets: extracted.assets,
      otherLinks: extracted.otherLinks,
    },
    family,
    actions: page.actions,
    isShell: isShell && !extraction.renders,
    dry: isJudged && origin.memory.traps.judge(claim.url, claim.depth, extracted?.marks ?? null),
    isInDoubt: standIn !== undefined,
    isSignedOut: page.isSignedOut === true,
    templateLine: verdict.kind === "template" ? (difference?.example ?? "") : null,
  };
  return { kind: "done", results: [result] };
}
