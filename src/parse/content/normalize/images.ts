import type { Element } from "../tree.js";
import { elementsOf } from "./nodes.js";

/** Where scripts that load images lazily keep the address. These few overrule even a `src` that looks real. */
const USUAL = ["data-src", "data-lazy-src", "data-original"];
const OTHERS =
  "nitro-lazy-src data-lazy data-lazyload data-original-src data-lzl-src data-delayed-url data-echo data-actualsrc data-img-url data-image data-url".split(
    " ",
  );
const SOURCE_SETS = ["data-srcset", "data-lazy-srcset", "nitro-lazy-srcset", "srcset"];
const PLACEHOLDER =
  /(?:^|[/_.-])(?:blank|spacer|pixel|transparent|placeholder|loading|loader|lazy|lazyload|1x1|grey|empty)[\w-]{0,20}\.(?:gif|png|svg|jpe?g)(?:\?|$)/i;
const CANDIDATE = /[\s,]*(\S*[^\s,])(?:,+(?=\s|$)|\s*([^,]*))/y;

function isAddress(value: string | undefined): value is string {
  return value !== undefined && /[./]/.test(value) && !/^\s*(?:data:|blob:|about:|[{[])/i.test(value);
}

/** Puts an image's real address in its `src`, and gives it. Empty if the page does not have it. */
export function resolveImage(image: Element): string {
  const given = image.attribute("src");
  const isReal = given !== undefined && given.trim() !== "" && !/^\s*(?:data|about):/i.test(given);
  const source =
    firstAddress(image, USUAL) ??
    (isReal && !PLACEHOLDER.test(given) ? given : undefined) ??
    firstAddress(image, OTHERS) ??
    largestIn(image) ??
    ofPicture(image) ??
    (isReal ? given : "");
  // Shopify's themes leave the width for a script to fill in.
  const address = source.trim().replace("{width}", "1024");
  image.setAttribute("src", address);
  return address;
}

export function isPlaceholder(image: Element): boolean {
  const source = image.attribute("src") ?? "";
  return source === "" || PLACEHOLDER.test(source);
}

/** A counter or a spacer. */
export function isDot(image: Element): boolean {
  const isTiny = (side: string): boolean => /^[01](?:px)?$/.test(image.attribute(side) ?? "");
  return isTiny("width") && isTiny("height") && firstAddress(image, USUAL) === undefined;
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
