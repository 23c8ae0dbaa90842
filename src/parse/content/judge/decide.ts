// From the model's chances to a selection that a reader can use. The model judges each block alone, and these rules keep
// together what belongs together.
import { countsOf } from "../../../model/group-by.js";
import { cuesInHeading, cuesInNames } from "../model/cues.js";
import type { Evidence } from "../model/features.js";
import { headingsOver, holdersOf } from "../model/structure.js";
import { isHeading } from "../tree.js";
import { asideFactors, isProduct, isThread } from "./asides.js";
import { isNamed, namesOf, NOTES, wordSet } from "./names.js";
import { keepFacts, keepOffer, keepOffersUnderTitle, keepPlans, keepPricesOfItems } from "./offers.js";
import type { Block, Box } from "./outline.js";
import { keptChars, type Selection } from "./selection.js";

/** So much of a block's chance is that of the same part of the other cards or posts. */
const SHARE_OF_LIKES = 0.7;
const PLAIN_TAG = /^(?:p|li|dt|dd|pre|table|blockquote|details|summary|h\d)$/;
const FACT_TAG = /^(?:dt|dd|details|summary)$/;
/** The least chance of a plain block in the midst of content, and at its edge. */
const LEAST_PLAIN = { amid: 0.05, edge: 0.15 };
const POSTS = wordSet("body content text message cooked");
/** A longer note is weighed well enough by the model. */
const NOTE_CHARS = 300;

export function decide(evidence: Evidence, predicted: Float32Array): Selection {
  const factors = asideFactors(evidence, predicted);
  const chances = sharedAmongLikes(evidence, predicted).map((chance, at) => chance * (factors[at] ?? 1));
  // A block raises the expected F1 if its chance is over half that F1.
  const least = expectedF1(evidence.outline.blocks, chances) / 2;
  const kept = Uint8Array.from(chances, (chance) => Number(chance >= least));
  const inThread = isThread(evidence);
  keepPlainBlocks(evidence, kept, chances, inThread);
  if (isProduct(evidence)) keepOffer(evidence, kept, factors);
  else keepAllTabs(evidence, kept);
  keepFacts(evidence, kept, factors);
  keepPlans(evidence, kept, factors);
  keepOffersUnderTitle(evidence, kept);
  keepNotes(evidence, kept, factors);
  keepListsUnderHeadings(evidence, kept, factors);
  if (inThread) keepShortPosts(evidence, kept);
  keepHeadings(evidence, kept);
  keepPricesOfItems(evidence, kept);
  return kept;
}

/**
 * Moves the chance of each block in a card or post towards the mean of the same part in the others, so that a list or a
 * thread is not cut short.
 */
function sharedAmongLikes(
  { outline: { blocks }, structure: { path, item } }: Evidence,
  chances: Float32Array,
): Float32Array {
  const sums = new Map<number | undefined, { chance: number; chars: number }>();
  for (const { box, index, chars } of blocks) {
    const sum = sums.get(path[box.index]) ?? { chance: 0, chars: 0 };
    sums.set(path[box.index], sum);
    sum.chance += chars * (chances[index] ?? 0);
    sum.chars += chars;
  }
  return Float32Array.from(blocks, ({ box, index }) => {
    const sum = sums.get(path[box.index]);
    const own = chances[index] ?? 0;
    return sum && item[box.index] ? own + SHARE_OF_LIKES * (sum.chance / sum.chars - own) : own;
  });
}

/** The F1 of the best selection, if the chances are right. */
function expectedF1(blocks: readonly Block[], chances: Float32Array): number {
  const worth = ({ index, chars }: Block): number => chars * (chances[index] ?? 0);
  const wanted = blocks.reduce((sum, block) => sum + worth(block), 0);
  let [found, taken, best] = [0, 0, 0];
  for (const block of blocks.toSorted((a, b) => (chances[b.index] ?? 0) - (chances[a.index] ?? 0))) {
    found += worth(block);
    taken += block.chars;
    best = Math.max(best, (2 * found) / (taken + wanted));
  }
  return best;
}

/** What an author wrote has no class of its own. Among content it is content, however short. */
function keepPlainBlocks(
  { outline: { blocks }, structure }: Evidence,
  kept: Selection,
  chances: Float32Array,
  inThread: boolean,
): void {
  const content = keptChars(blocks, kept);
  for (const block of blocks) {
    const { box, index } = block;
    if (kept[index] || !PLAIN_TAG.test(box.element.name)) continue;
    const [near, far] = holdersOf(block, structure, 2) as [Box, Box];
    const around =
      /^(?:ul|ol|dl|li|dd|blockquote|details)$/.test(near.element.name) && content.within(near) === 0 ? far : near;
    let isPlain = true;
    for (let above: Box | null = box; above && above !== around; above = above.parent)
      isPlain &&= above.element.className === "";
    // In a thread, a list of terms is a member's profile.
    const isData =
      /^(?:pre|table)$/.test(box.element.name) || (!inThread && FACT_TAG.test(box.element.name) && block.links === 0);
    if (!(isPlain || isData) || content.within(around) <= 0.6 * (around.chars - block.chars)) continue;
    const isAmid = content.between(around.from, index) > 0 && content.between(index, around.to) > 0;
    if ((chances[index] ?? 0) > LEAST_PLAIN[isAmid ? "amid" : "edge"]) kept[index] = 1;
  }
}

/** A warning that touches the content is part of it, and so is a figure that stands between two of its paragraphs. */
function keepNotes({ outline: { blocks, boxes }, title }: Evidence, kept: Selection, factors: Float32Array): void {
  const start = title?.index ?? blocks.length;
  const isParagraph = (at: number, parent: Box | null): boolean =>
    kept[at] === 1 && blocks[at]?.box.element.name === "p" && blocks[at].box.parent === parent;
  for (const { element, parent, from, to, chars, linkChars, images } of boxes) {
    if (from <= start || chars === 0 || chars > NOTE_CHARS || 2 * linkChars > chars || factors[from] !== 1) continue;
    if (!(kept[from - 1] || from - 1 === start) || images > 0) continue;
    const within = blocks.slice(from, to);
    if (within.some(({ buttonChars }) => buttonChars > 0)) continue;
    const isFigure = (): boolean =>
      isParagraph(from - 1, parent) &&
      isParagraph(to, parent) &&
      cuesInNames(namesOf(element)) === 0 &&
      within.some(({ text }) => /\d/.test(text));
    if (/^(?:alert|note)$/.test(element.role) || isNamed(element, NOTES) || isFigure()) kept.fill(1, from, to);
  }
}

/** A subheading that is content is not left without its list. */
function keepListsUnderHeadings({ outline: { blocks } }: Evidence, kept: Selection, factors: Float32Array): void {
  for (const { box, index, text } of blocks) {
    const list = blocks[index + 1]?.box.parent;
    if (!kept[index] || kept[index + 1] || !/^h[23]$/.test(box.element.name) || factors[index + 1] !== 1) continue;
    if (list?.parent === box.parent && /^[uo]l$/.test(list.element.name) && cuesInHeading(text) === 0)
      kept.fill(1, list.from, list.to);
  }
}

/** "Thanks, that was it" is a post like the others. */
function keepShortPosts({ outline: { blocks, boxes }, structure: { path } }: Evidence, kept: Selection): void {
  const content = keptChars(blocks, kept);
  const keptWhole = boxes.filter((box) => box.prose > 0 && content.within(box) === box.chars);
  const whole = countsOf(keptWhole.map((box) => path[box.index]));
  for (const { box, index, links } of blocks)
    if (links === 0 && (whole.get(path[box.index]) ?? 0) > 1 && isNamed(box.element, POSTS)) kept[index] = 1;
}

/** If one tab is content, so are those beside it. A shop's other tabs would be about delivery and reviews. */
function keepAllTabs({ outline: { blocks, boxes } }: Evidence, kept: Selection): void {
  const content = keptChars(blocks, kept);
  const panels = boxes.filter(({ element }) => element.role === "tabpanel");
  const sets = new Set(panels.filter((panel) => 2 * content.within(panel) > panel.chars).map(({ parent }) => parent));
  for (const panel of panels) if (sets.has(panel.parent)) kept.fill(1, panel.from, panel.to);
}

/** Content keeps its heading, be that a term or a question to unfold. */
function keepHeadings({ outline }: Evidence, kept: Selection): void {
  const over = headingsOver(outline);
  for (const { box, index, buttonChars, text } of outline.blocks.toReversed()) {
    const { name } = box.element;
    const opens = isHeading(box.element)
      ? name !== "h1" && over[index + 1] === index
      : name === "summary" || name === "dt" || (buttonChars > 0 && text.endsWith("?"));
    if (opens && kept[index + 1]) kept[index] = 1;
  }
}
