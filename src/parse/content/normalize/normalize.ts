import { type Element, prune } from "../tree.js";

const PERMALINK = /(?:^|\s)(?:headerlink|hash-link|id_link|mw-editsection|linenos)(?:\s|$)/i;

/** Rewrites the many ways of marking up one thing into one way. It runs before anything hidden is taken out. */
export function normalize(root: Element): void {
  prune(root, ({ className }) => className !== "" && PERMALINK.test(className));
}
