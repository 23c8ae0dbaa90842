import { type Element, isHeading, type Node, textOf } from "../tree.js";
import { codeOfTable, isCodeBlock, isCodeChrome, rewriteCode } from "./code.js";
import { bareFormula, EVIDENCE, formulaOf, formulaOfImage, holdsTex, splitAtFormulas } from "./formulas.js";
import { fallbackImage, isDot, isPlaceholder, resolveImage } from "./images.js";
import { clearPermalink } from "./permalinks.js";
import { Tabs } from "./tabs.js";

/** Part of every class that some rule looks for. Most elements are let through after this one test. */
const TELLING =
  /tab|math|katex|MJX|cop(?:y|ied)|clipboard|line|lang|editsection|viewcode|cm-content|CodeMirror|fragment/i;
const PAGE_TOOL = /(?:^|\s)(?:mw-editsection|viewcode-link)(?:\s|$)/;
/** An element's class may be read again for each of its children. */
const LONGEST_CLASS = 1000;
const MAY_HAVE_TEX = /\$|\\[([]/;

/** Rewrites the many ways of marking up one thing into one way. It runs before anything hidden is taken out. */
export function normalize(root: Element): void {
  const normalizer = new Normalizer();
  normalizer.visit(root, null, false);
  normalizer.finish();
}

class Normalizer {
  readonly #tabs = new Tabs();
  #hasFormulas = false;
  /** The elements whose text has something like the delimiters of a formula. */
  readonly #doubtful = new Set<Element>();
  /** The latest image, while no text has come after it, and whether it came from a `noscript`. */
  #image: { element: Element; isFallback: boolean } | null = null;

  /** `heading` is the heading or term that `parent` is within, and `isTex` says that its text is TeX. */
  visit(parent: Element, heading: Element | null, isTex: boolean): void {
    const { children } = parent;
    let changed: Node[] | null = null;
    for (let at = 0; at < children.length; at++) {
      const node = children[at] ?? "";
      const result =
        typeof node === "string" ? this.#text(node, parent, isTex) : this.#element(node, children, at, heading);
      if (result === node) changed?.push(node);
      else {
        changed ??= children.slice(0, at);
        for (const part of Array.isArray(result) ? result : [result]) {
          if (part !== null) changed.push(part);
          if (typeof part === "object" && part?.name === "math") this.#hasFormulas = true;
        }
      }
    }
    if (changed) parent.setChildren(changed);
  }

  /** Does what depends on the whole page. */
  finish(): void {
    this.#tabs.label();
    const split = (node: Node): Node | Node[] =>
      (typeof node === "string" && splitAtFormulas(node, EVIDENCE.weak)) || node;
    if (this.#hasFormulas) for (const parent of this.#doubtful) parent.setChildren(parent.children.flatMap(split));
  }

  #text(text: string, parent: Element, isTex: boolean): Node | Node[] {
    if (this.#image !== null && text.trim() !== "") this.#image = null;
    if (isTex) return splitAtFormulas(text, EVIDENCE.none) ?? bareFormula(parent, text) ?? text;
    if (text.length < 3 || !MAY_HAVE_TEX.test(text)) return text;
    this.#doubtful.add(parent);
    return splitAtFormulas(text, EVIDENCE.strong) ?? text;
  }

  /** What is to stand in an element's place. */
  #element(element: Element, siblings: Node[], at: number, heading: Element | null): Node | null {
    if (element.className.length > LONGEST_CLASS) element.className = element.className.slice(0, LONGEST_CLASS);
    const { name, className, role } = element;
    const isTelling = className.length > 2 && TELLING.test(className);
    if (isTelling || role !== "" || className === "blocks") this.#tabs.note(element);
    switch (name) {
      case "pre":
        return rewriteCode(element);
      case "code":
        if (className.includes("language-math")) return bareFormula(element, textOf(element)) ?? element;
        return isCodeBlock(element) ? rewriteCode(element) : element;
      case "kbd":
      case "samp":
      case "tt":
      case "textarea":
      case "title":
        return element;
      case "a":
        if (clearPermalink(element, heading, siblings, at)) return null;
        break;
      case "img":
      case "amp-img":
        return formulaOfImage(element) ?? this.#picture(element, false);
      case "noscript": {
        const image = fallbackImage(element);
        if (image) return this.#picture(image, true);
        break;
      }
      case "table": {
        const code = codeOfTable(element);
        if (code) return code;
        break;
      }
      case "input":
        markTask(element);
        break;
      case "script":
        return formulaOf(element, siblings, at) ?? element;
    }
    if (isTelling || name === "math" || name === "mjx-container") {
      const formula = formulaOf(element, siblings, at);
      if (formula !== undefined) return formula;
      if (name === "math" || PAGE_TOOL.test(className)) return null;
      if (isCodeBlock(element)) return rewriteCode(element);
    }
    if ((isTelling || name === "button" || role === "button") && isCodeChrome(element)) return null;
    const isTex = isTelling && holdsTex(element);
    this.visit(element, isHeading(element) || name === "dt" ? element : heading, isTex);
    return element;
  }

  /** A lazy image and its twin in a `noscript` become one. */
  #picture(image: Element, isFallback: boolean): Node | null {
    if (/(?:^|\s)(?:emoji|wp-smiley)(?:\s|$)/.test(image.className)) return image.attribute("alt") ?? null;
    if (isDot(image)) return null;
    image.name = "img";
    const source = resolveImage(image);
    const twin = this.#image;
    if (twin !== null && twin.isFallback !== isFallback) {
      const isSame =
        twin.element.attribute("src") === source || twin.element.attribute("alt") === image.attribute("alt");
      if (isPlaceholder(twin.element)) twin.element.setAttribute("src", "");
      else if (!twin.element.isHidden && (isSame || isPlaceholder(image))) {
        this.#image = null;
        return null;
      }
    }
    this.#image = { element: image, isFallback };
    return image;
  }
}

/** The box that starts a task says whether it is done, and is about to go with all other fields. */
function markTask(box: Element): void {
  const item = [box.parent, box.parent?.parent].find((above) => above?.name === "li");
  if (!item || box.attribute("type") !== "checkbox") return;
  if (box.attribute("disabled") === undefined && !item.className.includes("task")) return;
  item.role = "checkbox";
  item.setAttribute("aria-checked", String(box.attribute("checked") !== undefined));
}
