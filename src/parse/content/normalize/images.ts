import {
  isAddress,
  isGiven,
  isPlaceholderName,
  LAZY_SOURCE_SETS,
  OTHER_SOURCES,
  USUAL_SOURCES,
  withWidth,
} from "../../references/lazy.js";
import type { Element } from "../tree.js";
import { elementsOf } from "./nodes.js";

const SOURCE_SETS = [...LAZY_SOURCE_SETS, "srcset"];
const CANDIDATE = /[\s,]*(\S*[^\s,])(?:,+(?=\s|$)|\s*([^,]*))/y;

/** Puts an image's real address in its `src`, and gives it. Empty if the page does not have it. */
export function resolveImage(image: Element): string {
  const given = image.attribute("src");
  const isReal = isGiven(given);
  const source =
    firstAddress(image, USUAL_SOURCES) ??
    (isReal && !isPlaceholderName(given) ? given : undefined) ??
    firstAddress(image, OTHER_SOURCES) ??
    largestIn(image) ??
    ofPicture(image) ??
    (isReal ? given : "");
  const address = withWidth(source.trim());
  image.setAttribute("src", address);
  return address;
}

export function isPlaceholder(image: Element): boolean {
  const source = image.attribute("src") ?? "";
  return source === "" || isPlaceholderName(source);
}

/** A counter or a spacer. */
export function isDot(image: Element): boolean {
  const isTiny = (side: string): boolean => /^[01](?:px)?$/.test(image.attribute(side) ?? "");
  return isTiny("width") && isTiny("height") && firstAddress(image, USUAL_SOURCES) === undefined;
}

function firstAddress(image: Element, attributes: readonly string[]): string | undefined {
  for (const name of attributes) {
    const value = image.attribute(name);
    if (isAddress(value)) return value;
  }
  return undefined;
}

function ofPicture(image: Element): string | undefined {
  const picture = image.parent;
  if (picture?.name !== "picture" || picture.children.length > 50) return undefined;
  // The last source is the one for every browser.
  const sources = elementsOf(picture).filter(({ name }) => name === "source");
  return sources.map(largestIn).findLast((address) => address !== undefined);
}

function largestIn(element: Element): string | undefined {
  for (const name of SOURCE_SETS) {
    const set = element.attribute(name) ?? "";
    let [best, bestSize]: [string | undefined, number] = [undefined, -1];
    CANDIDATE.lastIndex = 0;
    for (let match = CANDIDATE.exec(set); match; match = CANDIDATE.exec(set)) {
      const size = Number.parseFloat(match[2] ?? "") || 1;
      if (size > bestSize && isAddress(match[1])) [best, bestSize] = [match[1], size];
    }
    if (best !== undefined) return best;
  }
  return undefined;
}

/** The image that a `noscript` has in place of a lazy one, if it holds nothing else. */
export function fallbackImage(holder: Element, levels = 3): Element | null {
  const [only, more] = holder.children.filter((node) =>
    typeof node === "string" ? node.trim() !== "" : node.name !== "source",
  );
  if (only === undefined || typeof only === "string" || more !== undefined) return null;
  return only.name === "img" ? only : levels > 1 && only.name !== "a" ? fallbackImage(only, levels - 1) : null;
}
