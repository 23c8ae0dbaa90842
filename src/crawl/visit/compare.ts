import type { Clock } from "../../model/clock.js";
import type { Headers } from "../../model/page.js";
import type { Previous } from "../../model/work.js";
import { unpackBody } from "../../parse/body.js";
import { decodePageContent, fingerprintOf, type PageContent } from "../../parse/content/page-content.js";
import { charsOf } from "../../parse/content/words.js";
import { splitUrl } from "../../parse/url.js";
import { editOf, editsOf } from "../../policy/change/shared-edits.js";
import { isDrastic, likenessOf, type NoiseScores, rescored, sift } from "../../policy/change/delta.js";
import { readPageNotes } from "../../policy/change/notes.js";
import { renderingOf } from "../../policy/extraction-rules.js";
import { isPermanent, PDF } from "../../policy/outcome.js";
import { UNREAD } from "../../policy/unread.js";
import type { PageStore, StoredVersion } from "../../store/pages.js";
import type { CurrentRules } from "../active-rules.js";
import type { Extracted, ExtractJob } from "../extract/extract.js";
import type { ExtractPool } from "../extract/pool.js";
import type { ComparedPage, Difference, ReadPage } from "./page-state.js";
import type { Quarantine } from "./quarantine.js";

export interface CompareParts {
  active: Pick<CurrentRules, "rules">;
  clock: Pick<Clock, "now">;
  pages: Pick<PageStore, "page">;
  pool: Pick<ExtractPool, "read">;
  quarantine: Pick<Quarantine<unknown>, "knowsPlaceholders">;
}

/** Finds how a page differs from what is stored of it. */
export async function comparePage(page: ReadPage, parts: CompareParts): Promise<ComparedPage> {
  const { claim, outcome, extracted } = page;
  const { url, previous } = claim;
  const notes = readPageNotes(previous?.notes);
  const compared = (difference: Difference | null): ComparedPage => ({ difference, notes, ...page });
  if (outcome.kind === "failed" || outcome.kind === "missing") return compared(null);
  if (outcome.kind === "redirect") {
    const moves = previous?.presence === "live" && isPermanent(outcome.status) && outcome.to !== null;
    const line = `>${outcome.to}`;
    return compared(moves ? { likeness: null, drastic: false, edits: [editOf(line)], example: line } : null);
  }
  if (previous && previous.version > 0) {
    const { difference, noise } = await compareVersions(page, previous, notes.noise ?? {}, parts);
    notes.noise = noise;
    return compared(difference);
  }
  // A first version has nothing to differ from, but may be a placeholder.
  if (!extracted?.pageContent || !(previous || parts.quarantine.knowsPlaceholders)) return compared(null);
  const is = likenessOf(extracted.pageContent, splitUrl(url).target, parts.clock.now());
  return compared({ likeness: { is, was: "" }, drastic: false, edits: null, example: "" });
}

interface Comparison {
  difference: Difference | null;
  noise: NoiseScores;
}

/** Both versions are read under today's extraction rules, so that a new selector is no change. */
async function compareVersions(
  page: ReadPage,
  previous: Previous,
  noise: NoiseScores,
  parts: CompareParts,
): Promise<Comparison> {
  const same = (): Comparison => ({ difference: null, noise: rescored(noise, []) });
  const { claim, extraction, extracted } = page;
  const { url } = claim;
  if (!extracted || renderingOf(previous.capture) !== renderingOf(extraction.capture)) return same();
  const isFormer = previous.extraction === extraction.formerName;
  const isComparable = isFormer || previous.extraction === extraction.name;
  if (isComparable && previous.fingerprint === extracted.content.fingerprint) return same();
  // A PDF that needs character maps had lost its text in a database of format 1.
  if (isFormer && previous.contentType === PDF && extracted.content.digest === "cmaps") return same();

  const stored = (await parts.pages.page(url))?.content ?? null;
  // Where only the text or the fingerprint of format 1 is left, this version is read once more as that was.
  const { pageContent, content } =
    (isFormer && stored?.body?.kind !== "html" && (await readAsFormerly(page, parts))) || extracted;
  if (isComparable && previous.fingerprint === content.fingerprint) return same();

  const now = parts.clock.now();
  const likeness = (of: PageContent, at: number): string => likenessOf(of, splitUrl(url).target, at);
  const before = await storedPageContent(stored, page, isComparable, parts);
  // A PDF that is read for the first time, or no longer, has not changed by that.
  const wasUnread = previous.fingerprint === UNREAD || content.fingerprint === UNREAD;
  if (wasUnread && previous.contentType === PDF && previous.capture !== extraction.capture) return same();
  if (!before && !isComparable) return same();
  if (!before || !pageContent) {
    // Of a type that is not read, all answers are alike.
    const is = pageContent ? likeness(pageContent, now) : UNREAD;
    const was = before ? likeness(before, previous.lastCrawledAt) : (previous.fingerprint ?? "");
    return { difference: { likeness: { is, was }, drastic: true, edits: null, example: "" }, noise };
  }
  if (fingerprintOf(before) === content.fingerprint) return same();

  // What the user has chosen to watch counts to the letter.
  const chosen = { delta: { added: [], removed: [], own: true }, scores: {} };
  const at = previous.lastCrawledAt;
  const { delta, scores } = extraction.changeSelector
    ? chosen
    : sift({ pageContent: before, at }, { pageContent, at: now }, noise);
  const difference = delta && {
    likeness: { is: likeness(pageContent, now), was: likeness(before, at) },
    drastic: isDrastic(before, pageContent),
    charsBefore: charsOf(before.text),
    edits: editsOf(delta),
    example: delta.added[0] ?? delta.removed[0] ?? "",
  };
  return { difference, noise: scores };
}

async function storedPageContent(
  stored: StoredVersion | null,
  { claim: { url }, extraction }: ReadPage,
  isComparable: boolean,
  parts: CompareParts,
): Promise<PageContent | null> {
  if (!stored?.body) return null;
  const html = unpackBody(stored.body);
  if (stored.body.kind === "text") return isComparable ? decodePageContent(html) : null;
  const headers = JSON.parse(stored.headers) as Headers;
  return (await readAgain({ url, headers, html, extraction }, parts))?.pageContent ?? null;
}

async function readAsFormerly(
  { claim: { url }, outcome, extraction }: ReadPage,
  parts: CompareParts,
): Promise<Extracted | null> {
  if (outcome.kind !== "content" || !outcome.html) return null;
  const { headers, html } = outcome;
  return readAgain({ url, headers, html, extraction: { ...extraction, judge: "regions" } }, parts);
}

async function readAgain(
  job: Pick<ExtractJob, "url" | "headers" | "html" | "extraction">,
  { pool, active }: CompareParts,
): Promise<Extracted | null> {
  const wants = { wantsMarks: false, wantsAssets: false, store: "none", requireSelector: null } as const;
  return pool.read({ ...job, ...wants, agent: active.rules.agent, knownDigest: null });
}
