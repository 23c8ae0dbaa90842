import type { Failure } from "../model/failure.js";
import type { ChangeDetail, ChangeKind, Content, Crawled } from "../model/page.js";
import type { VisitOutcome } from "../model/run.js";
import type { PageClaim, Previous } from "../model/work.js";
import { isPermanent, type Outcome, validatorsOf } from "./outcome.js";
import { withObservation } from "./rates/change-history.js";

interface VisitFacts {
  claim: PageClaim;
  outcome: Outcome;
  /** What was read from a good response; null if it is what is stored already. */
  content: Content | null;
  /** It says something else than the stored version. */
  differs: boolean;
  /** To be stored with its change. */
  detail?: ChangeDetail | undefined;
  notes: string | null;
  capture: string;
  identity: string;
  /** Null keeps the role that it has. */
  ownRole: Crawled["ownRole"];
  responseMs: number | null;
  now: number;
  runAt: number;
}

/** All that a visit changes in its own page's record. Its recrawl rule is filled in at the commit. */
export interface VisitPlan {
  crawled: Crawled;
  content: Content | null;
  change: ChangeKind | null;
  detail?: ChangeDetail | undefined;
  /** It was no content before this visit and is none now, so its change is for those who ask for all pages. */
  isMinor: boolean;
}

/** Whether the stored version can stand for a response that is the same, so that the site may answer 304. */
export function isReusable(previous: Previous | null, capture: string): previous is Previous {
  return previous !== null && previous.version > 0 && previous.capture === capture;
}

export function planVisit(facts: VisitFacts): VisitPlan {
  const { claim, outcome, content, differs, notes, capture, identity, ownRole, now, runAt } = facts;
  const { previous } = claim;
  const isSameVisitor = (previous?.identity ?? "") === identity;
  // The last good version and its validators outlive whatever else happens to the page.
  const crawled: Crawled = {
    state: "ok",
    status: outcome.kind === "unmodified" ? 200 : outcome.status,
    contentType: previous?.contentType ?? null,
    redirectTo: null,
    error: null,
    errorKind: null,
    failingSince: null,
    etag: (isSameVisitor && previous?.etag) || null,
    lastModified: (isSameVisitor && previous?.lastModified) || null,
    presence: previous?.presence ?? null,
    ownRole: ownRole ?? previous?.ownRole ?? null,
    identity,
    version: previous?.version ?? 0,
    capture: previous?.capture ?? null,
    visits: (previous?.visits ?? 0) + 1,
    responseMs: facts.responseMs,
    firstCrawledAt: previous?.firstCrawledAt ?? now,
    lastCrawledAt: now,
    lastChangedAt: previous?.lastChangedAt ?? null,
    runAt,
    rule: null,
    changeHistory: previous?.changeHistory ?? "",
    notes,
  };
  const fail = (failure: Failure): void => void Object.assign(crawled, failedAs(failure, previous, now));
  let change: ChangeKind | null = null;
  switch (outcome.kind) {
    case "content":
    case "unmodified": {
      const { etag, lastModified } = validatorsOf(outcome.headers);
      const isWhole = outcome.kind === "content";
      crawled.etag = isWhole ? etag : (etag ?? crawled.etag);
      crawled.lastModified = isWhole ? lastModified : (lastModified ?? crawled.lastModified);
      if (isWhole) crawled.contentType = outcome.type;
      if (differs || crawled.version === 0) crawled.version++;
      const gapMs = previous?.state === "ok" ? now - previous.lastCrawledAt : null;
      const ageMs = gapMs === null || differs ? now - Date.parse(crawled.lastModified ?? "") || null : null;
      if (gapMs !== null || crawled.changeHistory === "")
        crawled.changeHistory = withObservation(crawled.changeHistory, { gapMs, changed: differs, ageMs });
      if (crawled.presence === null) change = "added";
      else if (crawled.presence !== "live") change = "back";
      else if (differs) change = "changed";
      // Those who hear of content alone have not heard of it.
      else if (previous?.ownRole === "tool" && ownRole === "content") change = "added";
      crawled.presence = "live";
      crawled.capture = capture;
      break;
    }
    case "redirect":
      crawled.state = "redirect";
      crawled.redirectTo = outcome.to;
      if (outcome.wall) fail(outcome.wall);
      else if (crawled.presence === "live" && isPermanent(outcome.status)) change = crawled.presence = "moved";
      break;
    case "missing":
      crawled.state = "missing";
      if (crawled.presence === "live") change = crawled.presence = "gone";
      break;
    case "failed":
      fail(outcome.failure);
  }
  if (change !== null) crawled.lastChangedAt = now;
  const isMinor = crawled.ownRole === "tool" && previous?.ownRole !== "content";
  return { crawled, content, change, detail: facts.detail, isMinor };
}

/** The fields that make a record that of a failure. */
export function failedAs({ kind, message }: Failure, previous: Previous | null, now: number) {
  return { state: "failed", error: message, errorKind: kind, failingSince: previous?.failingSince ?? now } as const;
}

/** A page on a redirect loop has not moved anywhere. */
export function withoutMove(plan: VisitPlan, previous: Previous | null): VisitPlan {
  if (plan.change !== "moved") return plan;
  return {
    ...plan,
    change: null,
    crawled: { ...plan.crawled, presence: "live", lastChangedAt: previous?.lastChangedAt ?? null },
  };
}

/** Whether the target of this visit's redirect joins the scope. */
export function movesSeed({ seedId, previous }: PageClaim, { state, status }: Crawled): boolean {
  const isFirstAnswer =
    previous === null || (previous.version === 0 && (previous.state === "failed" || previous.laps > 0));
  return seedId !== null && state !== "failed" && (isFirstAnswer || isPermanent(status));
}

/** What a visit is counted as in the summary. */
export function countedAs({ crawled, change }: VisitPlan): VisitOutcome | null {
  if (change !== null) return change === "back" ? "changed" : change;
  if (crawled.state === "failed" || crawled.state === "missing") return crawled.state;
  return crawled.state === "ok" ? "unchanged" : null;
}
