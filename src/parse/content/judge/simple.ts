// The model has learned from busy pages. On a short or a plain one, tags and names tell all, and in doubt text is content.
import { PRICE } from "../model/cues.js";
import { isNamed, namesOf, wordSet } from "./names.js";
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
const COMMENTS = wordSet("comments commentlist disqus");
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

/** `body` is the box with the most prose close beneath it, and `title` the place of the page's heading. */
export function selectSimply(outline: Outline, body: Box, title: number, isThread: () => boolean): Selection {
  const region = regionOf(outline);
  const kept = new Uint8Array(outline.blocks.length).fill(1, region.from, region.to);
  const holds = ({ from, to }: Box, at: number): boolean => from <= at && at < to;
  const isBeside = (box: Box, inArticle: boolean): boolean => {
    const { element, chars, linkChars, prose } = box;
    const { name, role, className } = element;
    if (holds(box, title) && box.to - box.from > 1 && 2 * chars > region.chars) return false;
    if (/^(?:note|doc-)/.test(role) || /footnote|admonition|callout/.test(className)) return false;
    if (isNamed(element, COMMENTS)) return region.prose > prose && !isThread();
    if (name === "header" && !inArticle && region === outline.root) return chars < region.chars;
    const isBulk = prose > Math.max(LEAST_ARTICLE, 0.67 * region.prose) || chars === region.chars;
    if (name === "aside" || role === "complementary" || isNamed(element, AROUND)) return !isBulk;
    const isLinks =
      linkChars > 0.67 * chars &&
      box.links > 1 &&
      !outline.blocks.slice(box.from, Math.min(box.to, box.from + 9)).some(({ text }) => PRICE.test(text));
    const isApart =
      region === outline.root && body.prose >= LEAST_ARTICLE && (box.to <= body.from || box.from >= body.to);
    return isLinks && !isBulk && (isApart || isNamed(element, MENU));
  };
  const visit = (box: Box, inArticle: boolean): void => {
    for (const part of box.parts) {
      if (!(part instanceof Box) || part.chars === 0) continue;
      if (isBeside(part, inArticle)) kept.fill(0, part.from, part.to);
      else visit(part, inArticle || part.element.name === "article" || part.element.name === "section");
    }
  };
  visit(region, false);
  return kept.includes(1) ? kept : kept.fill(1, region.from, region.to);
}
