import type { FetchResult } from "../../model/fetcher.js";
import type { CheckClaim } from "../../model/work.js";
import { mayPass, troubleOf } from "../../policy/failure.js";
import { failureOf, redirectOf } from "../../policy/outcome.js";
import type { Download, FetchItem, VisitEnd } from "../fetch-item.js";
import type { Result } from "../result.js";
import { comparePage } from "./compare.js";
import type { ComparedPage } from "./page-state.js";
import { concludePage, type PageParts, readPage } from "./page.js";
import { render, type RenderParts } from "./render.js";
import { requestFor } from "./request.js";
import { readRobots } from "./robots.js";
import { readSeedAsSitemap, readSitemap } from "./sitemap.js";

export interface VisitParts extends PageParts, Omit<RenderParts, "active"> {
  /** Says that the item's request has an answer that stands. Resolves once there is memory to read it in. */
  onAnswer(item: FetchItem, download: Download): Promise<void> | void;
}

/** One try at one URL, from its request to what is to be stored. It changes neither the frontier nor the store. */
export async function visit(item: FetchItem, parts: VisitParts): Promise<VisitEnd<ComparedPage>> {
  const { claim, origin } = item;
  const { active, clock, downloader } = parts;

  // Download, unless the last try is in already.
  let result = item.finalResult;
  if (!result) {
    const download = await downloader.download(requestFor(item, active.rules));
    if (!download) return STOPPED;
    if (claim.role === "robots") return readRobots(item, download, active.rules.settings, clock.now());
    if (mayPass(download.result, origin.isKnownPublic)) return { kind: "failed", download };
    await parts.onAnswer(item, download);
    result = download.result;
  }
  if (claim.role === "robots" || parts.stopped.aborted) return STOPPED;
  if (claim.role === "check") return done(checkResult(claim, result));
  if (claim.role === "sitemap") return readSitemap(item, claim, result, active.runAt());

  // Let its scripts run.
  if (active.rules.extractions.for(claim.url).renders) {
    const rendered = await render(origin, claim.url, result, parts);
    if (parts.stopped.aborted) return STOPPED;
    if (rendered !== result && troubleOf(rendered) !== null) return { kind: "not-rendered", result: rendered };
    result = rendered;
  }

  // Some answers are not taken as the page's.
  if (result.kind === "failure" && result.code === "private-address") {
    return done({ kind: "skip", claim, reason: "private-address", robotsRule: null });
  }
  if (result.status === 404 && claim.previous?.presence === "live" && !item.sawMissing) return { kind: "missing-once" };
  const asSitemap = claim.seedId === null ? [] : await readSeedAsSitemap(claim, result, active.runAt());
  if (asSitemap.some((sitemap) => sitemap.claim !== null)) return done(...asSitemap);

  // Read it, and find out whether it has changed. That may have to wait for other pages of the site.
  const read = await readPage(origin, claim, result, parts);
  if (!read) return STOPPED;
  const page = await comparePage(read, parts);
  const verdict = parts.quarantine.examine(page);
  if (verdict === null) {
    // New pages that a seed leads to go before stale ones, and need not wait for the verdict.
    const links = claim.seedId === null ? undefined : page.extracted?.links;
    const early: Result[] = links ? [{ kind: "links", claim: null, page: claim, links }] : [];
    return { kind: "held", page, results: [...asSitemap, ...early] };
  }
  const end = await concludePage(page, verdict, parts);
  return end.kind === "done" ? done(...asSitemap, ...end.results) : end;
}

const STOPPED = { kind: "stopped" } as const;

function done(...results: Result[]): VisitEnd<never> {
  return { kind: "done", results };
}

function checkResult(claim: CheckClaim, result: FetchResult): Result {
  const failure = result.kind === "failure" || result.status >= 400 ? failureOf(result) : null;
  return { kind: "check", claim, status: result.status ?? null, redirectTo: redirectOf(result, claim.url), failure };
}
