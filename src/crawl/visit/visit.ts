import type { Failure } from "../../model/failure.js";
import type { FetchResult } from "../../model/fetcher.js";
import type { CheckClaim, PageClaim } from "../../model/work.js";
import { mayPass } from "../../policy/failure.js";
import { failureOf, isSuccess, redirectOf } from "../../policy/outcome.js";
import { wallInAnswer } from "../../policy/walls/answer.js";
import type { Download, FetchItem, VisitEnd } from "../fetch-item.js";
import type { Result } from "../result.js";
import type { Access } from "./access/access.js";
import { admitPage } from "./access/admit.js";
import type { Session } from "./access/session.js";
import { comparePage } from "./compare.js";
import { concludePage } from "./conclude.js";
import { type FileParts, type FileVisit, fileVisitFor, mayBeFile } from "./file.js";
import type { ComparedPage } from "./page-state.js";
import { type Answer, type PageParts, readPage } from "./page.js";
import { incomplete, judgeRendered, render, type Rendered, type RenderParts, withRedirectedRoute } from "./render.js";
import { requestFor } from "./request.js";
import { readRobots } from "./robots.js";
import { screenPage } from "./screen.js";
import { readSeedAsSitemap, readSitemap } from "./sitemap.js";

export interface VisitParts extends PageParts, Omit<RenderParts, "active">, Pick<FileParts, "files" | "spools"> {
  session: Session;
  access: Access;
  /** Reports an answer that needs no retry. Resolves once there is enough memory to read it. */
  onAnswer(item: FetchItem, download: Download): Promise<void> | void;
}

/** One try at one URL, from its request to what is to be stored. It changes neither the frontier nor the store. */
export function visit(item: FetchItem, parts: VisitParts): Promise<VisitEnd<ComparedPage>> {
  return mayBeFile(item, parts.active.rules) ? visitWithFile(item, parts) : visitClaim(item, null, parts);
}

async function visitWithFile(item: FetchItem, parts: VisitParts): Promise<VisitEnd<ComparedPage>> {
  const file = await fileVisitFor(item, parts.session.identityAt(item.origin, parts.active.rules.settings), parts);
  try {
    const end = await visitClaim(item, file, parts);
    if (!("results" in end)) return end;
    // The file goes first: if a kill comes between the two, the URL is still due.
    const result = await file?.result();
    return result ? { ...end, results: [result, ...end.results] } : end;
  } finally {
    file?.close();
  }
}

async function visitClaim(item: FetchItem, file: FileVisit | null, parts: VisitParts): Promise<VisitEnd<ComparedPage>> {
  const { claim, origin, url } = item;
  const { active, clock, downloader, session } = parts;
  const { generation } = session;

  // Download, unless the last try is in already.
  let result = item.finalResult && (file?.received(item.finalResult) ?? item.finalResult);
  let responseMs = null;
  if (!result) {
    if (claim.role !== "robots" && session.isDue(origin)) return parts.access.signIn(item);
    session.equip(origin);
    const request = requestFor(item, active.rules, session.identityAt(origin, active.rules.settings));
    const download = await downloader.download(file?.request(request) ?? request);
    if (!download) return STOPPED;
    if (file) download.result = file.received(download.result);
    if (claim.role === "robots") return readRobots(item, download, active.rules.settings, clock.now());
    ({ result, responseMs } = download);
    // A bot wall is not retried, since that would only provoke it.
    if (mayPass(result, origin.isKnownPublic) && wallInAnswer(url, result)?.kind !== "blocked")
      return { kind: "failed", download };
    await parts.onAnswer(item, download);
  }
  if (claim.role === "robots" || parts.stopped.aborted) return STOPPED;
  if (claim.role === "check") return visitCheck(item, claim, result, parts);
  if (claim.role === "sitemap") return readSitemap(item, claim, result, active.runAt());

  // Let its scripts run, but not those of a challenge: that would be to evade it.
  const { renders } = active.rules.extractions.for(url);
  const wall = wallInAnswer(url, result, renders);
  const isOverruled = wall !== null && isSuccess(result.status ?? 0) && active.rules.scope.isContent(url);
  const rendered = renders && !wall ? await render(origin, claim, result, parts) : null;
  if (parts.stopped.aborted) return STOPPED;
  if (rendered?.kind === "failure") return { kind: "not-rendered", result: rendered };
  if (rendered?.wantsReload && item.hops === 0) return { kind: "redirected", url, download: null };
  const answer = {
    result: rendered?.response ?? result,
    responseMs,
    wall: isOverruled ? null : wall,
    actions: rendered?.actions ?? 0,
    rendered,
  };
  return visitPage(item, claim, answer, generation, parts);
}

async function visitPage(
  item: FetchItem,
  claim: PageClaim,
  answer: Answer & { rendered: Rendered | null },
  generation: number,
  parts: VisitParts,
): Promise<VisitEnd<ComparedPage>> {
  // Some answers are not taken as the page's.
  const { result, rendered } = answer;
  if (result.kind === "failure" && result.code === "private-address") {
    return done({ kind: "skip", claim, reason: "private-address", robotsRule: null });
  }
  if (result.status === 404 && claim.previous?.presence === "live" && !item.sawMissing) {
    await parts.access.noteMissing(item, claim);
    return { kind: "missing-once" };
  }
  const asSitemap =
    claim.seedId === null || answer.wall ? [] : await readSeedAsSitemap(claim, result, parts.active.runAt());
  if (asSitemap.some((sitemap) => sitemap.claim !== null)) return done(...asSitemap);

  // Read it, and find out whether it is the page or a wall, and whether a wall is the whole site's.
  const read = await readPage(item.origin, claim, answer, parts);
  if (!read) return STOPPED;
  const compared = await comparePage(withRedirectedRoute(read, result, parts.active.rules), parts);
  if (rendered?.unanswered && compared.difference)
    return { kind: "not-rendered", result: incomplete(`${rendered.unanswered} gave no answer within --timeout`) };
  const screened = await screenPage(compared, parts);
  const admitted = await admitPage(item, rendered ? judgeRendered(screened, rendered) : screened, generation, parts);
  if ("end" in admitted) return admitted.end;

  // Find out whether it has changed. That may have to wait for other pages of the site.
  const { page, turnedAway } = admitted;
  const verdict = parts.quarantine.examine(page);
  if (verdict === null) {
    // New pages that a seed leads to go before stale ones, and need not wait for the verdict.
    const found = claim.seedId === null ? null : page.extracted;
    const early: Result[] = found ? [{ kind: "links", claim: null, page: claim, found }] : [];
    return { kind: "held", page, results: [...asSitemap, ...early] };
  }
  const end = await concludePage(page, verdict, parts);
  if (end.kind !== "done") return end;
  // A start page may well lack what `--wait-for` names, and lead to pages that have it.
  const found = rendered?.unmet ? screened.extracted : null;
  const links: Result[] = found ? [{ kind: "links", claim: null, page: claim, found }] : [];
  return { kind: "done", results: [...asSitemap, ...links, ...end.results], turnedAway };
}

async function visitCheck(
  item: FetchItem,
  claim: CheckClaim,
  result: FetchResult,
  { access }: VisitParts,
): Promise<VisitEnd<never>> {
  const status = result.status ?? null;
  const wall = wallInAnswer(claim.url, result);
  let failure: Failure | null = result.kind === "failure" || result.status >= 400 ? failureOf(result) : null;
  if (wall?.kind === "blocked") failure = wall;
  else if (claim.kind === "external" && isSuccess(status ?? 0))
    item.origin.memory.answers.noteGood(claim.url, { isMember: false, differs: false });
  const end = done({ kind: "check", claim, status, redirectTo: redirectOf(result, claim.url), failure });
  return wall?.kind === "blocked" && (await access.isBlocked(item)) ? { ...end, turnedAway: wall } : end;
}

const STOPPED = { kind: "stopped" } as const;

function done(...results: Result[]) {
  return { kind: "done", results } as const;
}
