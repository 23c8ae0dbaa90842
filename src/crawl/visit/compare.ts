import type { Headers } from "../../model/page.js";
import type { Previous } from "../../model/work.js";
import { unpackBody } from "../../parse/body.js";
import { decodeGist, fingerprintOf, type Gist, type Recipe } from "../../parse/content/page-content.js";
import { splitUrl } from "../../parse/url.js";
import { type Edit, editsOf } from "../../policy/change/crowd.js";
import { isDrastic, likenessOf, type NoiseScores, rescored, sift } from "../../policy/change/delta.js";
import { type PageRecipe, wasRendered } from "../../policy/extraction-rules.js";
import { PDF } from "../../policy/outcome.js";
import { type Reading, UNREAD } from "../extract/extract.js";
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
  { url, previous, recipe }: { url: string; previous: Previous; recipe: PageRecipe },
  reading: Reading | null,
  noise: NoiseScores,
): Promise<Comparison> {
  const same = (): Comparison => ({ difference: null, noise: rescored(noise, []) });
  if (!reading || wasRendered(previous.capture) !== recipe.renders) return same();
  const { gist, content } = reading;
  const isComparable = previous.recipe === recipe.name;
  if (isComparable && previous.fingerprint === content.fingerprint) return same();

  const now = context.clock.now();
  const likeness = (of: Gist, at: number): string => likenessOf(of, splitUrl(url).target, at);
  const before = await storedGist(context, url, recipe, isComparable);
  // A PDF that is read for the first time, or no longer, has not changed by that.
  const wasUnread = previous.fingerprint === UNREAD || content.fingerprint === UNREAD;
  if (wasUnread && previous.contentType === PDF && previous.capture !== recipe.capture) return same();
  if (!before && !isComparable) return same();
  if (!before || !gist) {
    const is = gist && { is: likeness(gist, now), was: previous.fingerprint ?? "" };
    return { difference: { likeness: is, drastic: is !== null, edits: null, example: "" }, noise };
  }
  if (fingerprintOf(before) === content.fingerprint) return same();

  // What the user has chosen to watch counts to the letter.
  const chosen = { delta: { added: [], removed: [], own: true }, scores: {} };
  const at = previous.lastCrawledAt;
  const { delta, scores } = recipe.changeSelector ? chosen : sift({ gist: before, at }, { gist, at: now }, noise);
  const difference = delta && {
    likeness: { is: likeness(gist, now), was: likeness(before, at) },
    drastic: isDrastic(before, gist),
    edits: editsOf(delta),
    example: delta.added[0] ?? delta.removed[0] ?? "",
  };
  return { difference, noise: scores };
}

async function storedGist(
  { store, readers, rules }: Context,
  url: string,
  recipe: Recipe,
  isComparable: boolean,
): Promise<Gist | null> {
  const content = (await store.read.page(url))?.content;
  if (!content?.body) return null;
  const html = unpackBody(content.body);
  if (content.body.kind === "text") return isComparable ? decodeGist(html) : null;
  const headers = JSON.parse(content.headers) as Headers;
  const job = { url, headers, html, recipe, agent: rules.agent, knownDigest: null, wantsMarks: false };
  return (await readers.read({ ...job, store: "none", requireSelector: null, wantsAssets: false }))?.gist ?? null;
}
