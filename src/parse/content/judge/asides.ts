import { isFurnitureName } from "../../html/regions.js";
import { headsTeasers } from "../model/cues.js";
import type { Evidence } from "../model/features.js";
import { chanceOf } from "../model/linear.js";
import { headingsOver } from "../model/structure.js";
import { Sums } from "../model/sums.js";
import { type Element, isHeading } from "../tree.js";
import { COMMENTS, isNamed, wordSet } from "./names.js";

/** With less prose than this before them, comments and teasers may be all that a page has. */
const LEAST_SUBJECT = 100;
const TEASERS = wordSet("related recommended recommendations upsell upsells outbrain taboola");
const OF_THREADS = wordSet("@discussionforumposting @qapage /thread /threads /viewtopic /showthread");
/** What is left of a block's chance. It is not 0, so that a page with nothing else keeps what was misnamed. */
const DISCOUNT = 0.1;

/**
 * For each block, the share of its chance that it keeps. The model has seen too few sidebars with prose to be firm about
 * them. Comments are a thread's substance and teasers a listing's, but after a page's own subject they are neither.
 */
export function asideFactors(evidence: Evidence, chances: Float32Array): Float32Array {
  const { outline, title } = evidence;
  const { blocks, boxes, root } = outline;
  const likely = new Sums(blocks.length, (at) => ((chances[at] ?? 0) > 0.3 ? (blocks[at]?.prose ?? 0) : 0));
  const factors = new Float32Array(blocks.length).fill(1);
  const start = title?.index ?? -1;
  let end = 0;
  for (const { element, from, to, chars } of boxes) {
    if (from < end || (from <= start && start < to)) continue;
    const followsSubject = from > start && likely.between(0, from) >= LEAST_SUBJECT;
    const isTeasers = followsSubject && to - from > 2 && isNamed(element, TEASERS);
    if (followsSubject && isNamed(element, COMMENTS) && !isThread(evidence)) factors.fill(0, from, (end = to));
    else if (isTeasers || (chars < 0.7 * root.chars && isSidebar(element))) factors.fill(DISCOUNT, from, (end = to));
  }
  if (!isProduct(evidence)) return factors;
  const over = headingsOver(outline);
  const isTeaser = new Uint8Array(blocks.length);
  for (const { index, box, text } of blocks) {
    if (!isTeaser[over[index] ?? -1] && !(index !== start && isHeading(box.element) && headsTeasers(text))) continue;
    isTeaser[index] = 1;
    factors[index] = Math.min(factors[index] ?? 1, DISCOUNT);
  }
  return factors;
}

export function isThread({ scores, declared }: Evidence): boolean {
  return chanceOf("forum", scores) > 0.5 || declared.signs.some((sign) => OF_THREADS.has(sign));
}

export function isProduct({ scores, declared }: Evidence): boolean {
  return chanceOf("product", scores) > 0.4 || declared.signs.includes("og:type=product");
}

/** A sidebar, or a footer or menu that is known only by its class or id. */
function isSidebar({ name, role, className, id }: Element): boolean {
  if (name === "section" || isHeading({ name })) return isFurnitureName(className);
  return role === "complementary" || isFurnitureName(className) || isFurnitureName(id);
}
