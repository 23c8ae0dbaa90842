import type { FetchResult } from "../fetch/fetcher.js";
import type { ListingClaim, PageClaim } from "../model.js";
import { parseListing } from "../parse/listing.js";
import { isSuccess, type Outcome, outcomeOf } from "../policy/outcome.js";
import { retryPauseMs } from "../policy/retry.js";
import { isReusable, planVisit } from "../policy/visit.js";
import type { Context } from "./context.js";
import { handOver } from "./handover.js";
import type { Lane } from "./lane.js";
import { putBack } from "./leaving.js";
import { listingResult } from "./listing-visit.js";
import { captureOf, type Reading, unreadContent } from "./reading.js";
import type { Task } from "./task.js";

/** Turns the last try at a page into its result: reads it, plans what it changes, and hands it to the user. */
export async function concludePage(
  context: Context,
  lane: Lane,
  task: Task,
  claim: PageClaim,
  result: FetchResult,
): Promise<void> {
  const { pending, clock } = context;
  const { settings } = context.rules;
  if (result.kind === "failure" && result.code === "private-address") {
    return pending.add(lane, task, { kind: "skip", placement: { id: claim.id, skip: "private-address", rule: null } });
  }
  if (result.status === 404 && claim.previous?.presence === "live" && !task.sawMissing) {
    task.sawMissing = true;
    return putBack(context, lane, task, retryPauseMs(1));
  }
  if (claim.seedId !== null && (await concludeAsListing(context, lane, task, claim, result))) return;

  const capture = captureOf(settings);
  const reusable = isReusable(claim.previous, capture);
  const outcome = outcomeOf(claim, result, reusable, settings.maxBodyBytes);
  const isFirst = settings.trapGuard && claim.previous === null && outcome.kind !== "failed";
  const isJudged = isFirst && lane.guard.wantsLook(claim.url);
  const reading = await read(context, claim, outcome, reusable, isJudged);
  const now = clock.now();
  const content = reading?.content ?? null;
  const plan = planVisit({ claim, outcome, content, capture, now, runAt: Math.min(context.startedAt, now) });
  if (context.hooks.onPage && !(await handOver(context, claim, plan, outcome, reading))) return;

  const dry = isJudged && lane.guard.judge(claim.url, claim.depth, reading?.marks ?? null);
  const bytes = reading?.body?.bytes ?? (outcome.kind === "content" ? outcome.html : null);
  if (reading?.body && bytes)
    pending.pack(reading.content, { hash: reading.body.hash, kind: reading.body.kind, bytes });
  pending.add(lane, task, { kind: "visit", claim, status: result.status ?? null, plan, reading, dry });
}

function read(
  { rules, hooks, readers }: Context,
  { url, previous }: PageClaim,
  outcome: Outcome,
  reusable: boolean,
  wantsMarks: boolean,
): Reading | null | Promise<Reading | null> {
  if (outcome.kind !== "content") return null;
  const { headers, html } = outcome;
  if (!html) return unreadContent(headers);
  return readers.read({
    url,
    headers,
    html,
    agent: rules.agent,
    knownDigest: reusable ? (previous?.digest ?? null) : null,
    wantsMarks,
    wantsText: hooks.onPage !== undefined || previous !== null,
  });
}

/** A seed may turn out to be a sitemap or a feed. One that has had content as a page also keeps that record. */
async function concludeAsListing(
  context: Context,
  lane: Lane,
  task: Task,
  claim: PageClaim,
  result: FetchResult,
): Promise<boolean> {
  if (result.kind !== "response" || !isSuccess(result.status) || !result.body) return false;
  const listing = await parseListing(result.body, claim.url, result.headers);
  if (!listing) return false;
  const { id, originId, url } = claim;
  const self = { url, source: "seed", owner: url, nesting: 0, foundOn: null } as const;
  const asListing: ListingClaim = { ...self, role: "listing", id, originId, etag: null, lastModified: null };
  const outcome = listingResult(context, asListing, result.headers, listing);
  const staysPage = (claim.previous?.version ?? 0) > 0;
  if (!staysPage) {
    outcome.named.push(self);
    context.budget.spend(-1, lane.host, lane.limits, context.stopwatch.read());
  }
  context.pending.add(lane, staysPage ? null : task, outcome);
  return !staysPage;
}
