import type { Clock } from "../../model/clock.js";
import type { Headers } from "../../model/page.js";
import type { Previous } from "../../model/work.js";
import { unpackBody } from "../../parse/body.js";
import {
  decodePageContent,
  type ExtractionRules,
  fingerprintOf,
  type PageContent,
} from "../../parse/content/page-content.js";
import { charsOf } from "../../parse/content/words.js";
import { splitUrl } from "../../parse/url.js";
import { editOf, editsOf } from "../../policy/change/shared-edits.js";
import { isDrastic, likenessOf, type NoiseScores, rescored, sift } from "../../policy/change/delta.js";
import { readPageNotes } from "../../policy/change/notes.js";
import { wasRendered } from "../../policy/extraction-rules.js";
import { isPermanent, PDF } from "../../policy/outcome.js";
import type { PageStore } from "../../store/pages.js";
import type { CurrentRules } from "../active-rules.js";
import { UNREAD } from "../extract/extract.js";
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
  { claim: { url }, extraction, extracted }: ReadPage,
  previous: Previous,
  noise: NoiseScores,
  parts: CompareParts,
): Promise<Comparison> {
  const same = (): Comparison => ({ difference: null, noise: rescored(noise, []) });
  if (!extracted || wasRendered(previous.capture) !== extraction.renders) return same();
  const { pageContent, content } = extracted;
  const isComparable = previous.extraction === extraction.name;
  if (isComparable && previous.fingerprint === content.fingerprint) return same();

  const now = parts.clock.now();
  const likeness = (of: PageContent, at: number): string => likenessOf(of, splitUrl(url).target, at);
  const before = await storedPageContent(parts, url, extraction, isComparable);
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
  { pages, pool, active }: CompareParts,
  url: string,
  extraction: ExtractionRules,
  isComparable: boolean,
): Promise<PageContent | null> {
  const content = (await pages.page(url))?.content;
  if (!content?.body) return null;
  const html = unpackBody(content.body);
  if (content.body.kind === "text") return isComparable ? decodePageContent(html) : null;
  const headers = JSON.parse(content.headers) as Headers;
  const job = { url, headers, html, extraction, agent: active.rules.agent, knownDigest: null, wantsMarks: false };
  return (await pool.read({ ...job, store: "none", requireSelector: null, wantsAssets: false }))?.pageContent ?? null;
}
