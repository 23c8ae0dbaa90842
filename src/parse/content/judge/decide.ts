// From the model's chances to a selection that a reader can use. The model judges each block alone, and these rules keep
// together what belongs together.
import { PRICE } from "../model/cues.js";
import { type Evidence, holdersOf } from "../model/features.js";
import { PAGE_KINDS } from "../model/linear.js";
import { Sums } from "../model/structure.js";
import { headingsOver } from "../model/terms.js";
import { isHeading } from "../tree.js";
import type { Block, Box } from "./outline.js";
import type { Selection } from "./selection.js";

const X: any = ((globalThis as any).X ??= {});
/** The best F1 comes of keeping blocks whose chance is over half that F1. A little less errs towards keeping. */
const SHARE_OF_F1 = 0.45;
const PLAIN_TAG = /^(?:p|li|dt|dd|pre|table|blockquote|h\d)$/;
const STOCK =
  /\b(?:in stock|out of stock|sold out|unavailable|pre-?order|back-?order|add to (?:cart|bag|basket)|ausverkauft|auf lager|épuisé|en stock|agotado)/i;
const OFFER_BLOCKS = 40;

export function decide(evidence: Evidence, chances: Float32Array): Selection {
  const { blocks } = evidence.outline;
  const shared = X.noShare ? chances : sharedAmongLikes(evidence, chances);
  const least = (X.share ?? SHARE_OF_F1) * expectedF1(blocks, shared);
  const kept = Uint8Array.from(shared, (chance) => Number(chance >= least));
  if (!X.noPlain) keepPlainBlocks(evidence, kept, shared);
  if (!X.noTabs) keepAllTabs(evidence, kept);
  if (!X.noHead) settleHeadings(evidence, kept);
  if (!X.noOffer) keepOffer(evidence, kept);
  return kept;
}

/** The same part of each card or post has one chance, so that a list or a thread is never cut short. */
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
    const c = X.c ?? 0.7;
    return sum && item[box.index] ? (1 - c) * own + (c * sum.chance) / sum.chars : own;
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

function keptChars(blocks: readonly Block[], kept: Selection): Sums {
  return new Sums(blocks.length, (at) => (kept[at] ? (blocks[at]?.chars ?? 0) : 0));
}

/** What an author wrote has no class of its own. Among content it is content, however short. */
function keepPlainBlocks({ outline: { blocks }, structure }: Evidence, kept: Selection, chances: Float32Array): void {
  const content = keptChars(blocks, kept);
  for (const block of blocks) {
    const { box, index } = block;
    if (kept[index] || !PLAIN_TAG.test(box.element.name)) continue;
    const [near, far] = holdersOf(block, structure, 2) as [Box, Box];
    const around = /^(?:ul|ol|dl|li|dd|blockquote)$/.test(near.element.name) && content.within(near) === 0 ? far : near;
    const isAmong = content.between(around.from, index) > 0 && content.between(index, around.to) > 0;
    let isPlain = true;
    for (let above: Box | null = box; above && above !== around; above = above.parent)
      isPlain &&= above.element.className === "";
    const isData = /^(?:pre|table)$/.test(box.element.name);
    const isMostly = content.within(around) > (X.mostly ?? 0.6) * (around.chars - block.chars);
    if (isMostly && (isPlain || isData) && (chances[index] ?? 0) > (isAmong ? (X.among ?? 0.05) : (X.edge ?? 0.15)))
      kept[index] = 1;
  }
}

/** If one tab is content, so are those beside it. A shop's other tabs are about delivery and reviews. */
function keepAllTabs({ outline: { blocks, boxes }, scores }: Evidence, kept: Selection): void {
  if ((scores.kinds[PAGE_KINDS.indexOf("product")] ?? 0) > 0.5) return;
  const content = keptChars(blocks, kept);
  const panels = boxes.filter(({ element }) => element.role === "tabpanel");
  const sets = new Set(panels.filter((panel) => content.within(panel) > 0.7 * panel.chars).map(({ parent }) => parent));
  for (const panel of panels) if (sets.has(panel.parent)) kept.fill(1, panel.from, panel.to);
}

/** Content keeps its heading, be that a question to unfold. */
function settleHeadings({ outline }: Evidence, kept: Selection): void {
  const over = headingsOver(outline);
  for (const { box, index, buttonChars } of outline.blocks.toReversed()) {
    const { name } = box.element;
    const opens = isHeading(box.element)
      ? name !== "h1" && over[index + 1] === index
      : name === "summary" || name === "dt" || (buttonChars > 0 && outline.blocks[index]?.text.endsWith("?"));
    if (opens && kept[index + 1]) kept[index] = 1;
  }
}

/** A product's price, and whether it can be had, are what people watch it for. */
function keepOffer({ outline: { blocks }, declared, scores, title }: Evidence, kept: Selection): void {
  const isProduct =
    (scores.kinds[PAGE_KINDS.indexOf("product")] ?? 0) > 0.3 || declared.signs.includes("og:type=product");
  if (!isProduct || !title) return;
  const near = blocks.slice(title.index + 1, title.index + OFFER_BLOCKS).filter(({ text }) => text.length < 80);
  for (const sign of [PRICE, STOCK])
    for (const { index } of near.filter(({ text }) => sign.test(text)).slice(0, 2)) kept[index] = 1;
}
