import type { Headers } from "../../model/page.js";
import type { Previous } from "../../model/work.js";
import { unpackBody } from "../../parse/body.js";
import {
  decodePageContent,
  type ExtractionRules,
  fingerprintOf,
  type PageContent,
} from "../../parse/content/page-content.js";
import { splitUrl } from "../../parse/url.js";
import { type Edit, editsOf } from "../../policy/change/crowd.js";
import { isDrastic, likenessOf, type NoiseScores, rescored, sift } from "../../policy/change/delta.js";
import { type PageExtraction, wasRendered } from "../../policy/extraction-rules.js";
import { PDF } from "../../policy/outcome.js";
import { type Extracted, UNREAD } from "../extract/extract.js";
import type { Context } from "../run/context.js";

/** What may be a change, if other pages do not show it to be an outage or the template. */
export interface Difference {
  /** What the page is now and what it was; null if that is not known. */
  likeness: { is: string; was: string } | null;
  drastic: boolean;
  edits: Edit[] | null;
  /** One of the lines that differ. */
  example: string;
}

export interface Comparison {
  difference: Difference | null;
  noise: NoiseScores;
}

/** Compares a page with its stored version, both read under today's recipe, so that a new selector is no change. */
export async function compare(
  context: Context,
  { url, previous, extraction }: { url: string; previous: Previous; extraction: PageExtraction },
  extracted: Extracted | null,
  noise: NoiseScores,
): Promise<Comparison> {
  const same = (): Comparison => ({ difference: null, noise: rescored(noise, []) });
  if (!extracted || wasRendered(previous.capture) !== extraction.renders) return same();
  const { pageContent, content } = extracted;
  const isComparable = previous.extraction === extraction.name;
  if (isComparable && previous.fingerprint === content.fingerprint) return same();

  const now = context.clock.now();
  const likeness = (of: PageContent, at: number): string => likenessOf(of, splitUrl(url).target, at);
  const before = await storedPageContent(context, url, extraction, isComparable);
  // A PDF that is read for the first time, or no longer, has not changed by that.
  const wasUnread = previous.fingerprint === UNREAD || content.fingerprint === UNREAD;
  if (wasUnread && previous.contentType === PDF && previous.capture !== extraction.capture) return same();
  if (!before && !isComparable) return same();
  if (!before || !pageContent) {
    const is = pageContent && { is: likeness(pageContent, now), was: previous.fingerprint ?? "" };
    return { difference: { likeness: is, drastic: is !== null, edits: null, example: "" }, noise };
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
    edits: editsOf(delta),
    example: delta.added[0] ?? delta.removed[0] ?? "",
  };
  return { difference, noise: scores };
}

async function storedPageContent(
  { store, readers, rules }: Context,
  url: string,
  extraction: ExtractionRules,
  isComparable: boolean,
): Promise<PageContent | null> {
  const content = (await store.pages.page(url))?.content;
  if (!content?.body) return null;
  const html = unpackBody(content.body);
  if (content.body.kind === "text") return isComparable ? decodePageContent(html) : null;
  const headers = JSON.parse(content.headers) as Headers;
  const job = { url, headers, html, extraction, agent: rules.agent, knownDigest: null, wantsMarks: false };
  return (
    (await readers.read({ ...job, store: "none", requireSelector: null, wantsAssets: false }))?.pageContent ?? null
  );
}
