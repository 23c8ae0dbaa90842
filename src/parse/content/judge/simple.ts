// The model has learned from busy pages. On a short or a plain one, tags and names tell all, and in doubt text is content.
import { countsOf } from "../../../model/group-by.js";
import { cuesInHeading } from "../model/cues.js";
import { isHeading } from "../tree.js";
import { COMMENTS, isNamed, namesOf, NOTES, wordSet } from "./names.js";
import { type Block, Box, type Outline } from "./outline.js";
import { hasPrice, isPrice } from "./prices.js";
import type { Selection } from "./selection.js";

const SHORT_CHARS = 600;
const FEW_NAMES = 12;
/** With less prose than this in one place, a page is a list or a notice, and its links are content. */
const LEAST_ARTICLE = 250;
const AROUND = wordSet(
  `nav navigation sidebar footer masthead modal popup skip related recommended recommendations share sharing sharedaddy social
  newsletter subscribe signup promo ad ads advert advertisement sponsored outbrain taboola pagination pager toolbar facets filters`,
);
const HEADER = wordSet("header top topbar logo");
const OVER_TEASERS = /^(?:you (?:may|might) also|customers also|related (?:posts|products|articles|stories))\b/i;
const MENU = wordSet("menu");
const PRICES = wordSet("price prices pricing");
const ADVERTS = wordSet("promo ad ads advert advertisement sponsored");
/** So many blocks at the start of a box tell what it is. */
const FIRST_BLOCKS = 9;

/** What the page itself calls its main part, if that is one and has text. */
function regionOf({ boxes, root }: Outline): Box {
  const mains = boxes.filter(({ element, chars }) => chars > 0 && (element.name === "main" || element.role === "main"));
  const [first] = mains;
  return first && mains.every(({ to }) => to <= first.to) ? first : root;
}

export function isSimple(outline: Outline): boolean {
  if (outline.root.chars < SHORT_CHARS) return true;
  const region = regionOf(outline);
  const names = new Set<string>();
  for (const { element, from, to } of outline.boxes) {
    if (from >= region.from && to <= region.to) for (const name of namesOf(element)) names.add(name);
    if (names.size > FEW_NAMES) return false;
  }
  return 3 * region.chars > outline.root.chars || outline.root.prose < 3 * SHORT_CHARS;
}

/** What is known of a page beside its outline. */
interface SimplePage {
  /** The box with the most prose close beneath it. */
  body: Box;
  /** The place of the page's heading, or -1. */
  title: number;
  isThread: () => boolean;
}

export function selectSimply(outline: Outline, page: SimplePage): Selection {
  const region = regionOf(outline);
  const kept = new Uint8Array(outline.blocks.length).fill(1, region.from, region.to);
  const visit = (box: Box, inArticle: boolean): void => {
    const parts = box.parts.filter((part) => part instanceof Box).filter(({ chars }) => chars > 0);
    const likes = countsOf(parts.map(({ element }) => element.className));
    for (const [at, part] of parts.entries()) {
      const { name, className } = part.element;
      const isItem = name === "li" || (className !== "" && (likes.get(className) ?? 0) > 2);
      const first = outline.blocks.slice(part.from, Math.min(part.to, part.from + FIRST_BLOCKS));
      const isAmidProse = [parts[at - 1], parts[at + 1]].every((beside) => beside?.element.name === "p");
      const isSitesHeader = region === outline.root && !inArticle && isHeader(part, first, page);
      const isOwn = (): boolean => isOwnPart(part, first, { isItem, isAmidProse });
      if (isSitesHeader || (standsAside(part, first, region, outline, page) && !isOwn()))
        kept.fill(0, part.from, part.to);
      else visit(part, inArticle || isItem || name === "article" || name === "section");
    }
  };
  visit(region, false);
  return kept.includes(1) ? kept : kept.fill(1, region.from, region.to);
}

function isHeader({ element, from, to, prose }: Box, first: readonly Block[], { title }: SimplePage): boolean {
  if (from <= title && title < to)
    return element.name === "header" && prose === 0 && !first.some(({ text }) => isPrice(text));
  return element.name === "header" || (to <= title && isNamed(element, HEADER));
}

/** It is the page's own by what it holds, whatever its tag or name suggests. */
function isOwnPart(box: Box, first: readonly Block[], place: { isItem: boolean; isAmidProse: boolean }): boolean {
  const { element, links, linkChars, chars, prose } = box;
  const [opening] = first;
  if (!opening || isNamed(element, COMMENTS)) return false;
  const isHeaded = isHeading(opening.box.element);
  const isPriced = first.some(({ text }) => isPrice(text));
  if (links === 0 && (isNamed(element, PRICES) || (isPriced && !isNamed(element, ADVERTS)))) return true;
  // Small ads are what a page of them is for.
  if (isNamed(element, ADVERTS)) return place.isItem && isHeaded && isPriced;
  if (2 * linkChars > chars || first.some(({ buttonChars }) => buttonChars > 0)) return false;
  if (element.name === "aside" && !isNamed(element, AROUND))
    return isNamed(element, NOTES) || (place.isAmidProse && links === 0 && prose > 0);
  // An id that was made from a heading, as `social-security` is, says nothing of what the box is for.
  const isSlug = element.id.replace(/[-_]/g, " ") === opening.text.toLowerCase();
  return (
    isHeaded && isSlug && element.className === "" && links === 0 && !/^(?:newsletter|subscribe)$/.test(element.id)
  );
}

function standsAside(box: Box, first: readonly Block[], region: Box, outline: Outline, page: SimplePage): boolean {
  const { body, title, isThread } = page;
  const { element, chars, linkChars, prose, from, to } = box;
  const { name, role, className } = element;
  if (from <= title && title < to && to - from > 1 && 2 * chars > region.chars) return false;
  if (/^(?:note|doc-)/.test(role) || /footnote|admonition|callout/.test(className)) return false;
  if (isNamed(element, COMMENTS)) return region.prose > prose && !isThread();
  if (prose > Math.max(LEAST_ARTICLE, 0.67 * region.prose) || chars === region.chars) return false;
  if (name === "aside" || role === "complementary" || isNamed(element, AROUND)) return true;
  if (box.links < 2) return false;
  if (from > title && OVER_TEASERS.test(first[0]?.text ?? "")) return true;
  if (linkChars <= 0.67 * chars || first.some(({ text }) => hasPrice(text))) return false;
  if (to <= title && prose === 0 && box.parts.length === 1 && to - from === 1) return true;
  if ([box, box.parent].some((holder) => holder && isSection(holder, outline, title))) return isNamed(element, MENU);
  const isApart = region === outline.root && body.prose >= LEAST_ARTICLE && (to <= body.from || from >= body.to);
  return isApart || isNamed(element, MENU);
}

/** It stands beside the page's heading and under a plain subheading, so it is no sidebar even if it has only links. */
function isSection({ from, parent }: Box, { blocks }: Outline, title: number): boolean {
  const opening = blocks[from];
  if (from <= title || blocks[title]?.box.parent !== parent) return false;
  return opening?.box.element.name === "h2" && cuesInHeading(opening.text) === 0;
}
