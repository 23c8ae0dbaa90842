import { Element, type Node, textOf } from "../tree.js";
import { texOfMathml } from "./mathml.js";
import { findNear, neighbour } from "./nodes.js";

const DRAWN = /(?:^|\s)(?:katex(?:-display)?|mwe-math-element|MathJax(?:_\w+)?|MJXc-display)(?:\s|$)/;
const HOLDS_TEX =
  /(?:^|\s)(?:math|arithmatex|math-(?:container|tex|inline|display)|js-(?:inline|display)-math)(?:\s|$)/;
const DELIMITED =
  /\\\(((?:[^\\]|\\[^()]){1,5000})\\\)|(?<!\\)\\\[((?:[^\\]|\\[^[\]]){1,5000})\\\]|\$\$([^$]{1,5000})\$\$|(?<![\w\\$])\$([^\s$](?:[^$]{0,1000}[^\s$\\])?)\$(?![\w$])/g;
const LOOKS_LIKE_TEX = /(?:^|[^\w:\\]|\b\w)\\[A-Za-z]{2}|[_^]\{|\b[A-Za-z]\^\w|\b[A-Za-z]_\w\b/;
const FORMULA_IMAGE = /(?:^|\s)(?:math|tex|latex|mwe-math-fallback-image-\w+|ql-img-[\w-]+)(?:\s|$)/;

/** A formula is a `math` element whose one child is its TeX. It is a block if it is displayed on its own line. */
function formula(tex: string, isBlock: boolean, id = ""): Element {
  const text = tex.trim();
  // Wikipedia wraps every formula in its style.
  const bare = /^\{\\(?:display|text)style\b([^]*)\}$/.exec(text)?.[1]?.trim() ?? text;
  return Object.assign(new Element("math"), { isBlock, id }).append(bare);
}

/** The formula that an element stands for, null if it only draws one whose source follows, or else undefined. */
export function formulaOf(element: Element, siblings: readonly Node[], at: number): Element | null | undefined {
  const { name, className, id } = element;
  if (name === "script") {
    const type = element.attribute("type") ?? "";
    const tex = textOf(element).replace(/^\s*(?:% *)?<!\[CDATA\[|(?:% ?)?\]\]>\s*$/g, "");
    return type.includes("math/tex") ? formula(tex, type.includes("display")) : undefined;
  }
  if (name !== "math" && name !== "mjx-container" && !DRAWN.test(className)) return undefined;
  if (className.includes("MathJax") || className.includes("MJX")) {
    const next = neighbour(siblings, at, 1);
    const isScript = (node: Element | null): boolean => node?.attribute("type")?.includes("math/tex") === true;
    if (isScript(next) || (className.includes("Preview") && next !== null && DRAWN.test(next.className))) return null;
  }
  const math = name === "math" ? element : findNear(element, 4, (inner) => inner.name === "math");
  const image = math ? null : findNear(element, 2, (inner) => inner.name === "img");
  const tex = (math ? texOf(math) : image?.attribute("alt")) ?? element.attribute("data-latex");
  if (!tex?.trim()) return undefined;
  const isDisplayed = (node: Element | null): boolean =>
    node !== null &&
    (/display|-block/i.test(node.className) || /^(?:block|true)$/.test(node.attribute("display") ?? ""));
  return formula(tex, [element, math, image].some(isDisplayed), id);
}

function texOf(math: Element): string {
  const isTex = (inner: Element): boolean =>
    inner.name === "annotation" && /tex$/i.test(inner.attribute("encoding") ?? "");
  const annotation = findNear(math, 2, isTex);
  return (
    (annotation && textOf(annotation)) ?? math.attribute("alttext") ?? math.attribute("data-latex") ?? texOfMathml(math)
  );
}

/** Sphinx, WordPress and older wikis draw a formula as a picture, with its source as the alternative text. */
export function formulaOfImage(image: Element): Element | null {
  const holder = image.parent?.name === "p" ? image.parent.parent : image.parent;
  const isDisplayed = holder?.name === "div" && /^math(?:\s|$)/.test(holder.className);
  const alt = isDisplayed || FORMULA_IMAGE.test(image.className) ? image.attribute("alt")?.trim() : undefined;
  if (!alt) return null;
  const [only, more] = splitAtFormulas(alt, EVIDENCE.none) ?? [];
  return only instanceof Element && more === undefined
    ? only
    : formula(alt, isDisplayed || image.className.includes("display"));
}

/** Whether the text in an element is TeX that a script would draw. */
export function holdsTex({ className }: Element): boolean {
  return HOLDS_TEX.test(className);
}

/** The formula of an element that holds TeX without delimiters, or with only those of an environment. */
export function bareFormula({ name, className }: Element, text: string): Element | null {
  const isEnvironment = /^\s*\\begin\{/.test(text);
  if (!isEnvironment && !/math-(?:inline|display)/.test(className) && !LOOKS_LIKE_TEX.test(text)) return null;
  return text.trim() === "" ? null : formula(text, isEnvironment || name === "div" || className.includes("display"));
}

/** What must stand between delimiters for a formula, since prices and regular expressions have them too. */
export const EVIDENCE = {
  /** Where the page says that it is TeX. */
  none: (): boolean => true,
  /** On a page that has other formulas, a variable will do. */
  weak: (tex: string): boolean => /\b[A-Za-z]\b/.test(tex) && !/[A-Za-z]{3}|\$/.test(tex),
  strong: (tex: string): boolean => LOOKS_LIKE_TEX.test(tex),
};

/** A text with the formulas in it made elements, or null if it has none. */
export function splitAtFormulas(text: string, isTex: (tex: string) => boolean): Node[] | null {
  const nodes: Node[] = [];
  let done = 0;
  for (const { 0: all, 1: round, 2: square, 3: double, 4: single, index } of text.matchAll(DELIMITED)) {
    const tex = round ?? square ?? double ?? single ?? "";
    if (tex.trim() === "" || !isTex(tex)) continue;
    if (index > done) nodes.push(text.slice(done, index));
    nodes.push(formula(tex, (square ?? double) !== undefined));
    done = index + all.length;
  }
  if (done === 0) return null;
  return done < text.length ? [...nodes, text.slice(done)] : nodes;
}
