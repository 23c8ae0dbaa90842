import type { HTMLElement } from "node-html-parser";
import { messageOf } from "../../model/errors.js";
import { translated } from "../selectors/foreign-syntax.js";
import { Matcher } from "../selectors/matcher.js";
import { innerSelector, isScope, parseSelector, type Selector } from "../selectors/syntax.js";
import { parseDocument } from "./document.js";

export { extractFields } from "../fields/fields.js";
export { isElement } from "../selectors/page-index.js";
export { linesOf, linesOfEach } from "../selectors/text.js";

/** The matches below `root` in the page's order, in time linear in its size. `root` stands for the whole document. */
export function selectAll(root: HTMLElement, selector: string): HTMLElement[] {
  const matcher = new Matcher(root);
  return matcher.select(selector).flatMap((at) => matcher.index.elements[at] ?? []);
}

/**
 * Why a selector cannot be used, to follow its text in a sentence; null if it can. `write` shows how the same is
 * to be typed, if it is in the language of another tool.
 */
export function selectorProblem(
  selector: string,
  write: (css: string, attribute: string | null) => string = (css) => css,
): string | null {
  const problem = syntaxProblem(selector);
  if (problem === null) return null;
  const foreign = translated(selector);
  if (!foreign) return `is not a CSS selector that can be used (${problem})`;
  const { name, css, attribute } = foreign;
  const advice =
    css !== null && syntaxProblem(css) === null
      ? `write ${write(css, attribute)}`
      : `write a CSS selector, such as ${write("div.item > a", "href")}`;
  return `uses ${name}, which is not CSS; ${advice}`;
}

function syntaxProblem(selector: string): string | null {
  if (/[>+~]\s*(?:,|$)/.test(selector.replace(/"[^"]*"|'[^']*'/g, ""))) return "it ends in a combinator";
  try {
    selectAll(parseDocument("<p>"), selector);
    return parseSelector(selector).length === 0 ? "it is empty" : null;
  } catch (error) {
    return messageOf(error).trim();
  }
}

/** Why a selector cannot be matched within each of many elements in linear time; null if it can. */
export function scopedProblem(css: string): string | null {
  const selector = parseSelector(css);
  const reachesAllSiblings = selector.some(
    ([first, ...rest]) =>
      first?.tests.some(isScope) && rest.find(({ combinator }) => combinator !== "adjacent")?.combinator === "sibling",
  );
  if (reachesAllSiblings) return "~ cannot start from the match, since every row would read all later ones; use +";
  return hasInnerScope(selector) ? ":scope cannot stand inside :is(), :not() or :nth-child(); put it first" : null;
}

/** Within `:has()`, `:scope` is the element that is being tested. */
function hasInnerScope(selector: Selector): boolean {
  return selector
    .flat()
    .flatMap(({ tests }) => tests)
    .some((test) => {
      const inner = innerSelector(test);
      return (test.kind !== "has" && inner.flat().some(({ tests }) => tests.some(isScope))) || hasInnerScope(inner);
    });
}
