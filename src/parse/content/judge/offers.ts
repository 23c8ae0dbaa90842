// Prices, stock and dates are what people watch a page for. The model goes by the count of words, and thinks little of them.
import type { Evidence } from "../model/features.js";
import { isHeading } from "../tree.js";
import { isNamed, wordSet } from "./names.js";
import { type Block, Box } from "./outline.js";
import { hasPrice, isPrice } from "./prices.js";
import { keptChars, type Selection } from "./selection.js";

const STOCK =
  /\b(?:in stock|out of stock|sold out|unavailable|pre-?order|back-?order|add to (?:cart|bag|basket)|ausverkauft|auf lager|lieferbar|en stock|agotado|esaurito|op voorraad|uitverkocht)|épuisé|в наличии|在庫|品切れ|有货|缺货|품절/i;
const FACTS = wordSet("price stock availability venue deadline salary");
const EVENTS = wordSet("event");
const PLANS = wordSet("pricing plans");
/** A product's offer stands within so many blocks of its name. */
const OFFER_BLOCKS = 40;
/** On a page that is not known for a product's, it has to be nearer. */
const NEAR = { before: 2, after: 12 };
/** More facts than this would be a list of currencies or of sizes. */
const MOST_FACTS = 4;
const LABEL_CHARS = 80;

export function keepOffer({ outline: { blocks }, title }: Evidence, kept: Selection, factors: Float32Array): void {
  if (!title) return;
  const near = blocks
    .slice(title.index + 1, title.index + OFFER_BLOCKS)
    .filter(({ text, index }) => text.length < LABEL_CHARS && factors[index] === 1);
  for (const shows of [hasPrice, (text: string) => STOCK.test(text)])
    for (const { index } of near.filter(({ text }) => shows(text)).slice(0, 2)) kept[index] = 1;
}

/** What is stated beside the heading stays on any kind of page, since the kind is a guess and seldom right in other languages. */
export function keepFacts(evidence: Evidence, kept: Selection, factors: Float32Array): void {
  const { outline, structure, title } = evidence;
  if (!title) return;
  const isFact = ({ text, box: { element, parent, to, from } }: Block): boolean =>
    isPrice(text) ||
    STOCK.test(text) ||
    isNamed(element, FACTS) ||
    (to - from === 1 && parent !== null && parent.to - parent.from < 6 && isNamed(parent.element, EVENTS));
  let left = MOST_FACTS;
  for (const block of outline.blocks.slice(Math.max(0, title.index - NEAR.before), title.index + NEAR.after)) {
    const { text, index, box, linkChars, buttonChars } = block;
    if (text.length >= LABEL_CHARS || linkChars + buttonChars > 0 || factors[index] !== 1) continue;
    const item = structure.item[box.index];
    if ((item?.links ?? 0) === 0 && (index > title.index ? isFact(block) : isPrice(text)) && left-- > 0)
      kept[index] = 1;
  }
}

/** A table of plans is content but for its buttons. */
export function keepPlans({ outline: { blocks, boxes } }: Evidence, kept: Selection, factors: Float32Array): void {
  let end = 0;
  for (const { element, from, to, chars, linkChars } of boxes) {
    if (from < end || to - from < 6 || 2 * (to - from) > blocks.length + 20 || !isNamed(element, PLANS)) continue;
    const within = blocks.slice(from, (end = to));
    if (3 * linkChars > chars || within.filter(({ text }) => isPrice(text)).length < 2) continue;
    for (const block of within)
      if (factors[block.index] === 1 && 2 * (block.linkChars + block.buttonChars) < block.chars) kept[block.index] = 1;
  }
}

/** Cards with a title and a price that come straight after the page's heading are what it lists, whatever their name. */
export function keepOffersUnderTitle({ outline: { blocks }, title }: Evidence, kept: Selection): void {
  const first = title && blocks[title.index + 1]?.box;
  const card = first && isHeading(first.element) ? first.parent : null;
  if (!title || !card || card.from <= title.index) return;
  const offers = (card.parent?.parts ?? []).flatMap((part) => {
    const isLike = part instanceof Box && part.element.className === card.element.className && part.links > 0;
    const within = isLike && part.to - part.from < 9 ? blocks.slice(part.from, part.to) : [];
    const price = within.find(({ text }) => isPrice(text));
    return within[0] && price ? [[within[0], price]] : [];
  });
  if (offers.length > 2) for (const { index } of offers.flat()) kept[index] = 1;
}

/** A card that is listed keeps its price. */
export function keepPricesOfItems({ outline: { blocks }, structure }: Evidence, kept: Selection): void {
  const content = keptChars(blocks, kept);
  const priced = new Set<Box>();
  for (const { box, index, text } of blocks) {
    const item = structure.item[box.index];
    if (!item || priced.has(item) || text.length >= LABEL_CHARS || content.within(item) === 0 || !hasPrice(text))
      continue;
    priced.add(item);
    kept[index] = 1;
  }
}
