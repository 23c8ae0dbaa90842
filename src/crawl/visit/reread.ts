// Reads a response once more, under other rules than it was stored or fetched with.
import type { Headers } from "../../model/page.js";
import { unpackBody } from "../../parse/body.js";
import { decodePageContent, type PageContent } from "../../parse/content/page-content.js";
import { isHtml } from "../../parse/http/media-type.js";
import { saysTheSame } from "../../policy/change/margin-edits.js";
import type { PageNotes } from "../../policy/change/notes.js";
import type { PageStore, StoredVersion } from "../../store/pages.js";
import type { CurrentRules } from "../active-rules.js";
import type { Extracted, ExtractJob } from "../extract/extract.js";
import type { ExtractPool } from "../extract/pool.js";
import type { ReadPage } from "./page-state.js";

export interface RereadParts {
  active: Pick<CurrentRules, "rules">;
  pages: Pick<PageStore, "page" | "latest">;
  pool: Pick<ExtractPool, "read">;
}

const TEXT_ONLY = { name: "", changeSelector: null, ignoreSelector: null, fields: [], judge: "none" } as const;

/** A page that is stored as text cannot be read under other rules, so it gives null unless those are comparable. */
export async function storedPageContent(
  stored: StoredVersion | null,
  { claim: { url }, extraction }: ReadPage,
  { isComparable = false, textOnly = false },
  parts: RereadParts,
): Promise<PageContent | null> {
  if (!stored?.body) return null;
  const html = unpackBody(stored.body);
  if (stored.body.kind === "text") return isComparable ? decodePageContent(html) : null;
  const headers = JSON.parse(stored.headers) as Headers;
  const read = await readAgain({ url, headers, html, extraction: textOnly ? TEXT_ONLY : extraction }, parts);
  return read.pageContent;
}

export async function saysWhatIsStored(
  page: ReadPage,
  stored: StoredVersion,
  { headers, bytes: html }: { headers: Headers; bytes: Uint8Array },
  parts: RereadParts,
): Promise<boolean> {
  const before = await storedPageContent(stored, page, {}, parts);
  const { pageContent } = await readAgain({ url: page.claim.url, headers, html, extraction: page.extraction }, parts);
  return before !== null && pageContent !== null && saysTheSame(before, pageContent);
}

export async function readAsFormerly(
  { claim: { url }, outcome, extraction }: ReadPage,
  parts: RereadParts,
): Promise<Extracted | null> {
  if (outcome.kind !== "content" || !outcome.html) return null;
  const { headers, html } = outcome;
  return readAgain({ url, headers, html, extraction: { ...extraction, judge: "regions" } }, parts);
}

/** Which of a page's selectors match nothing in it. New ones are tried on the stored page, if the site sends no other. */
export async function unmatchedIn(
  page: ReadPage,
  { selectors }: PageNotes,
  parts: RereadParts,
): Promise<PageNotes["selectors"]> {
  const { claim, outcome, extracted, extraction } = page;
  const { previous } = claim;
  if (!isHtml(outcome.kind === "content" ? outcome.type : (previous?.contentType ?? null))) return undefined;
  if (!extracted && selectors?.of === extraction.name) return selectors;
  const stored = extracted ? null : await parts.pages.latest({ pageId: claim.id, number: previous?.version ?? 0 });
  const pageContent = extracted?.pageContent ?? (await storedPageContent(stored, page, {}, parts));
  return pageContent ? { of: extraction.name, unmatched: pageContent.unmatched ?? [] } : undefined;
}

async function readAgain(
  job: Pick<ExtractJob, "url" | "headers" | "html" | "extraction">,
  { pool, active }: RereadParts,
): Promise<Extracted> {
  const wants = { wantsMarks: false, wantsAssets: false, store: "none", requireSelector: null } as const;
  return pool.read({ ...job, ...wants, agent: active.rules.agent });
}
