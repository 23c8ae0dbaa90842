import type { Failure } from "../../model/failure.js";
import type { FetchResult } from "../../model/fetcher.js";
import type { PageClaim } from "../../model/work.js";
import { formatDuration } from "../../parse/units.js";
import { PLACEHOLDER_MS } from "../../policy/change/placeholders.js";
import { writePageNotes } from "../../policy/change/notes.js";
import { failure, type Outcome, outcomeOf } from "../../policy/outcome.js";
import { isReusable, planVisit, type VisitPlan } from "../../policy/visit.js";
import type { CurrentRules } from "../active-rules.js";
import { type Extracted, extractOther } from "../extract/extract.js";
import type { PdfExtractor } from "../extract/pdf.js";
import type { VisitEnd } from "../fetch-item.js";
import type { Origin } from "../origin.js";
import type { PageResult } from "../result.js";
import type { CompareParts } from "./compare.js";
import { type ComparedPage, failed, type ReadPage } from "./page-state.js";
import type { Quarantine, Verdict } from "./quarantine.js";

const PLACEHOLDER: Failure = {
  kind: "placeholder",
  message: `stand-in: many URLs give this same answer, as in maintenance; it counts once it has lasted ${formatDuration(PLACEHOLDER_MS)}`,
};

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
  /** Null if the user gave no `onPage`. */
  onPage: PageHook | null;
  /** Aborted once the run takes no further results. */
  stopped: AbortSignal;
}

/** Extracts what the last try at a page has brought. Gives null if the run ended first. */
export async function readPage(
  origin: Origin,
  claim: PageClaim,
  result: FetchResult,
  parts: PageParts,
): Promise<ReadPage | null> {
  const { settings, extractions, agent } = parts.active.rules;
  const { store, requireSelector } = settings;
  const { url, previous } = claim;
  const extraction = extractions.for(url);
  const isStored = isReusable(previous, extraction.capture);
  const outcome = outcomeOf(claim, result, isStored, settings);
  const isJudged = settings.trapGuard && !previous && outcome.kind !== "failed" && origin.memory.traps.wantsLook(url);
  const page: ReadPage = {
    origin,
    claim,
    extraction,
    status: result.status ?? null,
    outcome,
    extracted: null,
    isJudged,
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
    knownDigest: isStored ? previous.digest : null,
    wantsMarks: isJudged,
    wantsAssets: settings.checkAssets,
    extraction: wantsText ? extraction : null,
    store,
    requireSelector,
  });
  if (!page.extracted?.lacksRequired) return page;
  return failed(page, failure("require-selector", `the page has no ${requireSelector}`));
}

/** Plans what the verdict changes in the page's record, and hands the page to the user. */
export async function concludePage(
  compared: ComparedPage,
  verdict: Verdict,
  parts: PageParts,
): Promise<VisitEnd<never>> {
  const { origin, claim, status, extraction, difference } = compared;
  const { outcome, extracted, isJudged } = verdict.kind === "placeholder" ? failed(compared, PLACEHOLDER) : compared;
  // A failure of another kind says nothing about a placeholder that was seen before.
  const before = outcome.kind === "failed" ? compared.notes.standIn : undefined;
  const standIn = verdict.kind === "placeholder" ? verdict.note : before;
  const now = parts.clock.now();
  const plan = planVisit({
    claim,
    outcome,
    content: extracted?.content ?? null,
    differs: verdict.kind === "changed",
    notes: writePageNotes({ noise: compared.notes.noise, standIn }),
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
      feeds: extracted.feeds,
      assets: extracted.assets,
      otherLinks: extracted.otherLinks,
    },
    isShell: isShell && !extraction.renders,
    dry: isJudged && origin.memory.traps.judge(claim.url, claim.depth, extracted?.marks ?? null),
    isInDoubt: standIn !== undefined,
    templateLine: verdict.kind === "template" ? (difference?.example ?? "") : null,
  };
  return { kind: "done", results: [result] };
}
