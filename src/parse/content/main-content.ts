import type { HTMLElement } from "node-html-parser";
import { isAside, isFurniture, isReaction, isUnseen } from "./clutter.js";
import { childrenOf, descendantsOf, isBlock, nameOf, prune, weigh, type Weight } from "./weights.js";

export interface MainContent {
  root: HTMLElement;
  /** The page's heading, if it stands outside of `root`. */
  heading: HTMLElement | null;
}

type Weights = (element: HTMLElement) => Weight;

/** With less prose than this in one place, a page is a list or a notice, and all of it is content. */
const LEAST_ARTICLE = 250;

/** Finds what a page is about, and takes the rest out of `document`. */
export function mainContentOf(document: HTMLElement): MainContent {
  const isDeclared = declaresArticle(document);
  const body = document.querySelector("body") ?? document;
  prune(body, isUnseen);
  const heading =
    (document.querySelector("main, [role=main], article") ?? body).querySelector("h1") ?? body.querySelector("h1");
  pruneUnlessMost(body, isFurniture);
  const region = regionOf(body);
  const root = isReference(region, isDeclared) ? region : (articleIn(body) ?? noticeIn(region));
  return { root, heading: root.querySelector("h1") ? null : heading };
}

function declaresArticle(document: HTMLElement): boolean {
  const data = document.querySelectorAll('script[type="application/ld+json"]');
  return (
    document.querySelector('meta[property="article:published_time"], [itemprop~="articleBody"]') !== null ||
    data.some((script) => /"(?:\w*NewsArticle|BlogPosting)"/.test(script.rawText))
  );
}

/** What the page itself calls its main part, if that holds any text. */
function regionOf(body: HTMLElement): HTMLElement {
  const [main, other] = body
    .querySelectorAll("main, [role=main]")
    .filter((element) => !element.parentNode?.closest("main, [role=main]"));
  return main && !other && main.rawText.trim() !== "" ? main : body;
}

/** A manual's code, tables and lists are its substance, where an article's would be clutter. */
function isReference(region: HTMLElement, isDeclared: boolean): boolean {
  if (isDeclared) return false;
  const weights = weigh(region);
  const { chars, codeChars } = weights(region);
  const structured = region
    .querySelectorAll("dd, .toctree-wrapper, .toc")
    .reduce((sum, each) => sum + weights(each).chars, 0);
  const isGenerated =
    region.querySelector(
      ".sect1, .refentry, .chapter, .appendix, .part, .book, .markdown, .markdown-body, section[id] > h1",
    ) !== null;
  return isGenerated || codeChars > 0.02 * chars || structured > 0.25 * chars;
}

/** A name can mislead, so an element that holds the best of the page's prose stays whatever it is called. */
function pruneUnlessMost(root: HTMLElement, isUnwanted: (element: HTMLElement) => boolean): void {
  const weights = weigh(root);
  const suspects = new Set([...descendantsOf(root)].filter((element) => element !== root && isUnwanted(element)));
  const best = bestOf(root, weights, suspects);
  const spared = new Set<HTMLElement>();
  for (let element = best; element; element = element.parentNode) spared.add(element);
  for (const main of root.querySelectorAll("main, [role=main]")) {
    for (let element: HTMLElement | null = main; element; element = element.parentNode) spared.add(element);
  }
  const hasProse = best !== null && weights(best).prose >= LEAST_ARTICLE;
  prune(
    root,
    (element) =>
      suspects.has(element) && !(spared.has(element) && (hasProse || element.querySelector("main, [role=main]"))),
  );
}

/** The element with the most prose close beneath it. Prose within a suspect counts for less, and not for those above it. */
function bestOf(
  root: HTMLElement,
  weights: Weights,
  suspects: ReadonlySet<HTMLElement> = new Set(),
): HTMLElement | null {
  let best: HTMLElement | null = null;
  let most = 0;
  const scoreOf = (element: HTMLElement, trust: number): number => {
    const own = suspects.has(element) ? trust * (/comment|disqus/i.test(element.rawAttrs) ? 0.1 : 0.5) : trust;
    let score = weights(element).ownProse;
    for (const child of childrenOf(element)) {
      // A paragraph counts in full for its parent, and each wrapper in between takes some away.
      const isText =
        !isBlock(child) ||
        /^(?:p|pre|ul|ol|li|blockquote|tbody|tr)$/.test(nameOf(child)) ||
        weights(child).ownProse === weights(child).prose;
      score += scoreOf(child, own) * (suspects.has(child) ? 0 : isText ? 1 : 0.6);
    }
    const { chars, linkChars } = weights(element);
    const worth = own * score * (1 - linkChars / (chars || 1));
    if (worth > most && nameOf(element) !== "p") [best, most] = [element, worth];
    return score;
  };
  scoreOf(root, 1);
  return best;
}

function articleIn(body: HTMLElement): HTMLElement | null {
  const before = weigh(body);
  if (before(bestOf(body, before) ?? body).prose < LEAST_ARTICLE) return null;
  pruneUnlessMost(body, isAside);
  const weights = weigh(body);
  let root = bestOf(body, weights) ?? body;
  // An article that is cut into parts has the others beside the best.
  for (let parent = root.parentNode, part = root; parent && part !== body; part = parent, parent = parent.parentNode) {
    if (nameOf(part) === "article" && weights(part).prose > 2 * LEAST_ARTICLE) break;
    const likes = childrenOf(parent).filter(
      (other) => other !== part && (nameOf(other) === "p" || isLike(other, part)),
    );
    const gained = likes.reduce((sum, other) => sum + weights(other).prose, 0);
    if (gained > 0.15 * weights(root).prose && gained > 0.6 * (weights(parent).prose - weights(part).prose))
      root = parent;
    else if (weights(parent).prose > 1.3 * weights(root).prose) break;
  }
  prune(root, (element) => isLinkList(element, weights) || (nameOf(element) === "h1" && weights(root).prose > 0));
  return root;
}

/** A short page keeps all but its comments and the like, and those too if they are all that it says. */
function noticeIn(region: HTMLElement): HTMLElement {
  const weights = weigh(region);
  const proseBeside = (element: HTMLElement): number =>
    childrenOf(element).reduce(
      (sum, child) => sum + (isReaction(child) ? 0 : proseBeside(child)),
      weights(element).ownProse,
    );
  if (proseBeside(region) > 0) prune(region, isReaction);
  return region;
}

function isLike(a: HTMLElement, b: HTMLElement): boolean {
  const firstClass = (element: HTMLElement): string => element.classList.value[0] ?? "";
  return (
    nameOf(a) === nameOf(b) &&
    nameOf(a) !== "article" &&
    firstClass(a) === firstClass(b) &&
    (firstClass(a) !== "" || nameOf(a) === "section")
  );
}

function isLinkList(element: HTMLElement, weights: Weights): boolean {
  const { chars, linkChars, prose } = weights(element);
  if (!isBlock(element) || /^(?:li|td|th|tr|tbody|pre)$/.test(nameOf(element)) || chars === 0) return false;
  return linkChars > (nameOf(element) === "p" ? 0.75 : 0.6) * chars && prose < 0.25 * chars;
}
