import type { Failure } from "../../model/failure.js";
import type { FetchResult } from "../../model/fetcher.js";
import type { Headers } from "../../model/page.js";
import type { PageClaim } from "../../model/work.js";
import { fileOf } from "../../parse/files/file.js";
import { readsAssets } from "../../policy/files.js";
import { failure, type Outcome, outcomeOf } from "../../policy/outcome.js";
import { unreadDigest } from "../../policy/unread.js";
import { isReusable } from "../../policy/visit.js";
import type { CurrentRules } from "../active-rules.js";
import { extractOther } from "../extract/extract.js";
import type { PdfExtractor } from "../extract/pdf.js";
import type { Origin } from "../origin.js";
import type { Session } from "./access/session.js";
import type { CompareParts } from "./compare.js";
import type { ConcludeParts } from "./conclude.js";
import { type AgainstLatest, againstLatest, isStoredAgain, patchedContent } from "./latest.js";
import { failed, type ReadPage } from "./page-state.js";
import type { Quarantine } from "./quarantine.js";
import { saysWhatIsStored } from "./reread.js";
import { hintsFor } from "./role.js";

/** What the last try at a page has brought. */
export interface Answer {
  result: FetchResult;
  responseMs: number | null;
  /** The wall that it is, as far as that shows before it is read. */
  wall: Failure | null;
  /** The requests of its scripts that were held back as actions. */
  actions: number;
}

export interface PageParts extends CompareParts, Omit<ConcludeParts, "clock"> {
  active: Pick<CurrentRules, "rules" | "runAt">;
  pdfs: Pick<PdfExtractor, "read">;
  quarantine: Pick<Quarantine<unknown>, "examine" | "knowsPlaceholders">;
  session: Pick<Session, "covers" | "identityAt">;
  /** Aborted once the run takes no further results. */
  stopped: AbortSignal;
}

/** Extracts what the last try at a page has brought. Gives null if the run ended first. */
export async function readPage(
  origin: Origin,
  claim: PageClaim,
  { result, responseMs, wall, actions }: Answer,
  parts: PageParts,
): Promise<ReadPage | null> {
  const { settings, extractions, agent } = parts.active.rules;
  const { store } = settings;
  const { url, previous } = claim;
  const extraction = extractions.for(url);
  const { requireSelector } = extraction;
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
    responseMs,
    outcome,
    extracted: null,
    latest: null,
    patched: null,
    identity: parts.session.identityAt(origin, settings),
    isJudged,
    hints,
    isCovered,
    actions,
  };
  if (outcome.kind !== "content") return page;

  const { headers, file } = outcome;
  if (outcome.pdf) {
    const pdf = await parts.pdfs.read(outcome.pdf);
    if (parts.stopped.aborted) return null;
    if ("problem" in pdf) return failed(page, failure("pdf", pdf.problem));
    const content = { title: pdf.title, text: pdf.lines, main: pdf.lines, fields: null };
    const extracted = extractOther(headers, content, extraction, store);
    // By this the comparison knows a PDF whose text an earlier release could not read.
    if (pdf.usesCMaps) extracted.content.digest = "cmaps";
    return { ...page, extracted };
  }
  const html = outcome.html ?? (file && fileOf({ url, headers, bytes: file }) && file);
  if (!html) {
    const unread = extractOther(headers, null, extraction, store);
    unread.content.digest = unreadDigest(settings.maxBodyBytes);
    return { ...page, extracted: unread };
  }

  if (isStored && previous.ownRole !== null) {
    const response = { headers, bytes: html, isHtml: !file };
    if (isStoredAgain(response, previous.digest)) return page;
    const stored = store === "none" ? null : await parts.pages.latest({ pageId: claim.id, number: previous.version });
    page.latest = stored && againstLatest(stored, response, readsAssets(settings) || settings.checkExternal);
    if (page.latest && (await needsNoReading(page, page.latest, response, parts)))
      return { ...page, patched: patchedContent(page.latest, headers) };
  }

  // A first visit has no use for the text, which the stored HTML can give later.
  const wantsText =
    previous !== null ||
    store !== "html" ||
    extraction.fields.length > 0 ||
    Boolean(extraction.changeSelector ?? extraction.ignoreSelector) ||
    parts.onPage !== null ||
    parts.quarantine.knowsPlaceholders;
  page.extracted = await parts.pool.read({
    url,
    headers,
    html,
    agent,
    wantsMarks: isJudged,
    wantsAssets: readsAssets(settings),
    mayBeTool: hints.areTelling,
    wantsAudience: isCovered,
    ignoreNofollow: settings.ignoreNofollow,
    extraction: wantsText ? extraction : null,
    store,
    requireSelector,
    render: settings.render,
  });
  if (file && page.extracted.body) page.extracted.body.bytes = file;
  const isHardWall = page.extracted.wall?.kind === "challenge" || page.extracted.wall?.kind === "sign-in";
  if (!page.extracted.lacksRequired || isHardWall) return page;
  return failed(page, failure("require-selector", `the page has no ${requireSelector}`));
}

/** It differs from the stored response only in tokens. A field, a selector or a program might read even those. */
async function needsNoReading(
  page: ReadPage,
  { stored, texts }: AgainstLatest,
  response: { headers: Headers; bytes: Uint8Array },
  parts: PageParts,
): Promise<boolean> {
  const { origin, extraction } = page;
  const { fields, changeSelector, ignoreSelector, contentSelector, requireSelector } = extraction;
  const testsAttributes = [ignoreSelector, contentSelector, requireSelector].some((each) => each?.includes("["));
  if (!texts || parts.onPage !== null || fields.length > 0 || changeSelector || testsAttributes) return false;
  if (texts.length === 0) return true;
  const times: [number, number] = [stored.fetchedAt, parts.clock.now()];
  return origin.memory.idlePlaces.explain(texts, times, () => saysWhatIsStored(page, stored, response, parts));
}
