// The model has learned from busy pages. On a short or a plain one, tags and names tell all, and in doubt text is content.
import { PRICE } from "../model/cues.js";
import { COMMENTS, isNamed, namesOf, wordSet } from "./names.js";
import { Box, type Outline } from "./outline.js";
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
export interface SimplePage {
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
    for (const part of box.parts) {
      if (!(part instanceof Box) || part.chars === 0) continue;
      const isSitesHeader = region === outline.root && !inArticle && isHeader(part, page);
      if (isSitesHeader || standsAside(part, region, outline, page)) kept.fill(0, part.from, part.to);
      else visit(part, inArticle || part.element.name === "article" || part.element.name === "section");
    }
  };
  visit(region, false);
  return kept.includes(1) ? kept : kept.fill(1, region.from, region.to);
}

function isHeader({ element, from, to, prose }: Box, { title }: SimplePage): boolean {
  if (from <= title && title < to) return element.name === "header" && prose === 0;
  return element.name === "header" || (to <= title && isNamed(element, HEADER));
}

function standsAside(box: Box, region: Box, { root, blocks }: Outline, { body, title, isThread }: SimplePage): boolean {
  const { element, chars, linkChars, prose, from, to } = box;
  const { name, role, className } = element;
  if (from <= title && title < to && to - from > 1 && 2 * chars > region.chars) return false;
  if (/^(?:note|doc-)/.test(role) || /footnote|admonition|callout/.test(className)) return false;
  if (isNamed(element, COMMENTS)) return region.prose > prose && !isThread();
  if (prose > Math.max(LEAST_ARTICLE, 0.67 * region.prose) || chars === region.chars) return false;
  if (name === "aside" || role === "complementary" || isNamed(element, AROUND)) return true;
  if (box.links < 2) return false;
  const first = blocks.slice(from, Math.min(to, from + 9));
  if (from > title && OVER_TEASERS.test(first[0]?.text ?? "")) return true;
  if (linkChars <= 0.67 * chars || first.some(({ text }) => PRICE.test(text))) return false;
  const isApart = region === root && body.prose >= LEAST_ARTICLE && (to <= body.from || from >= body.to);
  return isApart || isNamed(element, MENU);
}
