import type { Failure } from "../../model/failure.js";
import type { FetchResult } from "../../model/fetcher.js";
import type { PageClaim } from "../../model/work.js";
import { formatDuration } from "../../parse/units.js";
import { splitUrl } from "../../parse/url.js";
import { editOf, PLACEHOLDER_MS } from "../../policy/change/crowd.js";
import { likenessOf } from "../../policy/change/delta.js";
import { type PageNotes, readPageNotes, writePageNotes } from "../../policy/change/notes.js";
import type { PageExtraction } from "../../policy/extraction-rules.js";
import { retryPauseMs } from "../../policy/failure.js";
import { failure, isPermanent, type Outcome, outcomeOf } from "../../policy/outcome.js";
import { isReusable, planVisit } from "../../policy/visit.js";
import { type Extracted, extractOther } from "../extract/extract.js";
import type { Task } from "../frontier/fetch-item.js";
import type { Lane } from "../frontier/origin-queue.js";
import { putBack } from "../frontier/retire.js";
import type { Context } from "../run/context.js";
import { compare, type Difference } from "./compare.js";
import { handOver } from "./on-page.js";
import type { Verdict } from "./quarantine.js";
import { concludeSeedAsSitemap } from "./sitemap.js";

/** A page whose last try is in. */
interface Visit {
  lane: Lane;
  task: Task;
  claim: PageClaim;
  extraction: PageExtraction;
  status: number | null;
  outcome: Outcome;
  extracted: Extracted | null;
  notes: PageNotes;
  /** The trap guard is to hear of it. */
  isJudged: boolean;
}

const PLACEHOLDER_ERROR = `stand-in: many URLs give this same answer, as in maintenance; it counts once it has lasted ${formatDuration(PLACEHOLDER_MS)}`;

/** Turns the last try at a page into its result: reads it, finds out whether it has changed, and hands it to the user. */
export async function concludePage(
  context: Context,
  lane: Lane,
  task: Task,
  claim: PageClaim,
  result: FetchResult,
): Promise<void> {
  const { pending, rules } = context;
  const { settings } = rules;
  const { url, previous } = claim;
  if (result.kind === "failure" && result.code === "private-address") {
    return pending.add(lane, task, { kind: "skip", placement: { id: claim.id, skip: "private-address", rule: null } });
  }
  if (result.status === 404 && previous?.presence === "live" && !task.sawMissing) {
    task.sawMissing = true;
    return putBack(context, lane, task, retryPauseMs(1));
  }
  if (claim.seedId !== null && (await concludeSeedAsSitemap(context, lane, task, claim, result))) return;

  const extraction = rules.extractions.for(url);
  const outcome = outcomeOf(claim, result, isReusable(previous, extraction.capture), settings);
  const isJudged = settings.trapGuard && previous === null && outcome.kind !== "failed" && lane.guard.wantsLook(url);
  const notes = readPageNotes(previous?.notes);
  const visit: Visit = {
    lane,
    task,
    claim,
    extraction,
    status: result.status ?? null,
    outcome,
    extracted: null,
    notes,
    isJudged,
  };
  if (outcome.kind === "content" && outcome.pdf) {
    const pdf = await context.pdfs.read(outcome.pdf);
    if (context.abandoned) return;
    if ("problem" in pdf) return fail(context, visit, failure("pdf", pdf.problem));
    visit.extracted = extractOther(
      outcome.headers,
      { title: pdf.title, text: pdf.lines, main: pdf.lines, fields: null },
      extraction,
      settings.store,
    );
  } else visit.extracted = await read(context, visit);
  if (visit.extracted?.lacksRequired) {
    return fail(context, visit, failure("require-selector", `the page has no ${settings.requireSelector}`));
  }
  return outcome.kind === "failed" ? finish(context, visit, false) : vet(context, visit);
}

function read(
  context: Context,
  { claim, outcome, extraction, isJudged }: Visit,
): Extracted | null | Promise<Extracted | null> {
  if (outcome.kind !== "content") return null;
  const { rules, hooks, readers, vetting } = context;
  const { store, requireSelector, checkAssets } = rules.settings;
  const { url, previous } = claim;
  const { headers, html } = outcome;
  if (!html) return extractOther(headers, null, extraction, store);
  const wantsPageContent =
    previous !== null ||
    store !== "html" ||
    extraction.fields.length > 0 ||
    hooks.onPage !== undefined ||
    vetting.placeholders.anyKnown;
  return readers.read({
    url,
    headers,
    html,
    agent: rules.agent,
    knownDigest: isReusable(previous, extraction.capture) ? previous.digest : null,
    wantsMarks: isJudged,
    wantsAssets: checkAssets,
    extraction: wantsPageContent ? extraction : null,
    store,
    requireSelector,
  });
}

/** Decides whether the page has changed, which may have to wait for other pages. */
async function vet(context: Context, visit: Visit): Promise<void> {
  const { vetting, clock, pending, log } = context;
  const { lane, claim, outcome, extracted, notes } = visit;
  const { url, previous } = claim;
  const { standIn } = notes;
  notes.standIn = undefined;
  const difference = await differenceOf(context, visit);
  const now = clock.now();
  const likeness = difference?.likeness?.is ?? difference?.example ?? "";
  const refuse = (since: number): Promise<void> => {
    notes.standIn = { likeness, since };
    log.placeholders.add(url);
    return fail(context, visit, { kind: "placeholder", message: PLACEHOLDER_ERROR });
  };
  const isRevisit = previous !== null && previous.version > 0;
  if (difference && standIn?.likeness === likeness) {
    return Math.abs(now - standIn.since) < PLACEHOLDER_MS ? refuse(standIn.since) : finish(context, visit, isRevisit);
  }
  if (!isRevisit) return vetting.placeholders.has(likeness) ? refuse(now) : finish(context, visit, false);
  vetting.note(lane, difference, now);
  if (!difference) return finish(context, visit, false);

  const conclude = (verdict: Verdict): Promise<void> => {
    if (verdict === "changed") return finish(context, visit, true);
    if (verdict === "stand-in" || outcome.kind === "redirect") return refuse(now);
    log.template(lane, difference.example);
    return finish(context, visit, false);
  };
  // With its text, a page in memory is about three times its size.
  const bytes = outcome.kind === "content" ? 3 * (outcome.html?.length ?? 0) : 0;
  const later = (verdict: Verdict): Promise<void> => pending.whileReading(lane, bytes, () => conclude(verdict));
  const opened = { lane, difference, comparedAt: previous.lastCrawledAt, bytes, conclude: later };
  const verdict = vetting.open(opened, context.stopwatch.read());
  if (verdict) return conclude(verdict);
  // New pages that a seed leads to go before stale ones, and need not wait for the verdict.
  if (extracted && claim.seedId !== null) pending.add(lane, null, { kind: "links", claim, links: extracted.links });
}

async function differenceOf(
  context: Context,
  { claim, outcome, extracted, extraction, notes }: Visit,
): Promise<Difference | null> {
  const { url, previous } = claim;
  if (outcome.kind === "redirect") {
    const moves = previous?.presence === "live" && isPermanent(outcome.status) && outcome.to !== null;
    return moves
      ? { likeness: null, drastic: false, edits: [editOf(`>${outcome.to}`)], example: `>${outcome.to}` }
      : null;
  }
  if (outcome.kind === "missing") return null;
  if (previous && previous.version > 0) {
    const { difference, noise } = await compare(context, { url, previous, extraction }, extracted, notes.noise ?? {});
    notes.noise = noise;
    return difference;
  }
  if (!extracted?.pageContent || !(previous || context.vetting.placeholders.anyKnown)) return null;
  const is = likenessOf(extracted.pageContent, splitUrl(url).target, context.clock.now());
  return { likeness: { is, was: "" }, drastic: false, edits: null, example: "" };
}

/** What was read replaces nothing. */
function fail(context: Context, visit: Visit, failure: Failure): Promise<void> {
  const outcome: Outcome = { kind: "failed", status: visit.status, failure };
  return finish(context, { ...visit, outcome, extracted: null, isJudged: false }, false);
}

async function finish(context: Context, visit: Visit, differs: boolean): Promise<void> {
  const { pending, hooks } = context;
  const { lane, task, claim, status, outcome, extracted } = visit;
  const now = context.clock.now();
  const plan = planVisit({
    claim,
    outcome,
    content: extracted?.content ?? null,
    differs,
    notes: writePageNotes(visit.notes),
    capture: visit.extraction.capture,
    now,
    runAt: context.runAt(now),
  });
  if (hooks.onPage && !(await handOver(context, claim, plan, outcome, extracted))) return;

  const dry = visit.isJudged && lane.guard.judge(claim.url, claim.depth, extracted?.marks ?? null);
  const bytes = extracted?.body?.bytes ?? (outcome.kind === "content" ? outcome.html : null);
  if (extracted?.body && bytes)
    pending.pack(extracted.content, { hash: extracted.body.hash, kind: extracted.body.kind, bytes });
  if (extracted) extracted.pageContent = null;
  pending.add(lane, task, {
    kind: "visit",
    claim,
    status,
    plan,
    extracted,
    dry,
    isPlaceholder: visit.notes.standIn !== undefined,
  });
}
