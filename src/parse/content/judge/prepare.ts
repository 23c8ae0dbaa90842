import { normalize } from "../normalize/normalize.js";
import { joinStreamedParts } from "../normalize/streamed-parts.js";
import { type Element, removeAll } from "../tree.js";
import { unnamedConsentBoxes } from "./consent.js";
import { type Declared, declaredBy } from "./declared.js";
import { removeFurniture } from "./furniture.js";
import { keepVisible } from "./visible.js";

/** Leaves of a page only what may be content, and gives what it said of itself. */
export function prepare(root: Element, url: string): Declared {
  const declared = declaredBy(root, url);
  removeAll(unnamedConsentBoxes(showAll(root).controls));
  removeFurniture(root);
  return declared;
}

/** Leaves of a page what a reader can get to see, with code, formulas and pictures in one form each. */
export function showAll(root: Element): { controls: Element[] } {
  joinStreamedParts(root);
  normalize(root);
  return keepVisible(root);
}
