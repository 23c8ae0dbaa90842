import { Element, type Node, textOf } from "../tree.js";
import { elementsOf, findNear, shortText } from "./nodes.js";

const GUTTER =
  /line-?_?n(?:os?|um|r)|gutter|blob-num|hljs-ln-n|crayon-nums|select-none|(?:^|\s)(?:ln|lnt|lno|lnum|gl)(?:\s|$)/i;
const LINE = /(?:^|\s)(?:[a-z]+[-_]){0,2}line(?:\s|$)|codeLine/;
const CHROME =
  /copy-?(?:button|btn|code|icon)|code-?copy|clipboard|toolbar|twoslash-popup|(?:^|\s)(?:copy|sr-only)(?:\s|$)/i;
const LANGUAGE =
  /(?:^|\s)(?:(?:language|lang|highlight-source|highlight-text|highlight|gatsby-code|src)-|brush: ?|lang:|sourceCode (?!numberSource))([a-z][\w+#]*(?:-(?:session|console|repl|c))?)(?=[\s;]|$)/i;
const BARE_LANGUAGE =
  /(?:^|\s)(?:sp-)?(bash|c|cpp|css|go|html|java|javascript|js|json|php|py|python|ruby|rust|sh|sql|ts|typescript|xml|yaml)(?:\s|$)/;
const NO_LANGUAGE =
  /^(?:default|none|text|txt|plain|plaintext|undefined|null|auto|height|lines?|wrap|wrapper|container|block|code|name|rouge)$/;
/** The ids that highlighters give each line. */
const LINE_ID = /^(?:__(?:codeline(?:no)?|span)-|cb\d+-|LC?\d|l\d|.*line-?\d)/i;

/** Makes an element a `pre` that holds just its code, as text with line feeds. Links and ids in it stay. */
export function rewriteCode(element: Element): Element {
  const language = languageOf(element);
  const code = new CodeText();
  code.read(element);
  Object.assign(element, { name: "pre", isBlock: true }).setChildren(code.end());
  return element.setAttribute("data-language", language);
}

class CodeText {
  readonly #nodes: Node[] = [];
  #text = "";
  #length = 0;
  #isLineStart = true;
  /** An element for a line has ended, and the page may or may not have a line feed after it. */
  #owesLineFeed = false;

  end(): Node[] {
    this.#nodes.push(this.#text);
    return this.#nodes;
  }

  read(parent: Element): void {
    for (const node of parent.children) {
      if (typeof node === "string") this.#write(node);
      else if (node.name === "br") this.#write("\n");
      else if (!this.#isLeftOut(node)) this.#element(node);
    }
  }

  #write(text: string): void {
    if (text === "") return;
    if (this.#owesLineFeed && text[0] !== "\n" && text[0] !== "\r") this.#text += "\n";
    this.#owesLineFeed = false;
    this.#text += text;
    this.#length += text.length;
    this.#isLineStart = text.endsWith("\n");
  }

  #keep(element: Element): void {
    this.#nodes.push(this.#text, element);
    this.#text = "";
  }

  #element(element: Element): void {
    const { name, id, className, href } = element;
    if (id !== "" && !LINE_ID.test(id)) this.#keep(Object.assign(new Element("span"), { id }));
    if (href !== null && element.children.length > 0 && !findNear(element, 2, (inner) => inner.isBlock)) {
      if (this.#owesLineFeed) this.#write("\n");
      this.#keep(Object.assign(new Element("a"), { href }).append(textOf(element)));
      this.#length++;
      this.#isLineStart = false;
      return;
    }
    const isBlock = element.isBlock && name !== "td" && name !== "th";
    if (!isBlock && (className.length < 4 || !LINE.test(className))) return this.read(element);
    if (this.#owesLineFeed || (isBlock && !this.#isLineStart)) this.#write("\n");
    const before = this.#length;
    this.read(element);
    this.#owesLineFeed ||= this.#length === before || !this.#isLineStart;
  }

  #isLeftOut(element: Element): boolean {
    const { name, className } = element;
    if (element.isHidden || name === "button" || name === "script" || name === "template") return name !== "code";
    if (className.length > 3 && name !== "code" && name !== "pre" && CHROME.test(className))
      return className.includes("twoslash") || shortText(element, 40) !== null;
    if (!(this.#isLineStart || this.#owesLineFeed) || name === "code") return false;
    if (className !== "" && GUTTER.test(className)) return isNumbers(element);
    const [first] = element.children;
    if (typeof first !== "string" || element.children.length > 1 || !/^\s*\d+\s*$/.test(first)) return false;
    return /user-select: ?none/.test(element.attribute("style") ?? "") || element.attribute("aria-hidden") === "true";
  }
}

function isNumbers(element: Element, levels = 6): boolean {
  return element.children.every((node) =>
    typeof node === "string" ? !/[^\d\s.:|]/.test(node) : levels > 0 && isNumbers(node, levels - 1),
  );
}

function languageOf(block: Element): string {
  const holders = [findNear(block, 6, ({ name }) => name === "code"), block];
  for (let above = block.parent; above?.parent && holders.length < 5; above = above.parent) holders.push(above);
  for (const [place, holder] of holders.entries()) {
    if (holder === null) continue;
    const named =
      LANGUAGE.exec(holder.className)?.[1] ??
      (place < 2 || (place === 2 && holder.children.length < 10)
        ? (holder.attribute("data-lang") ?? holder.attribute("data-language"))
        : undefined) ??
      (place < 2 ? BARE_LANGUAGE.exec(holder.className)?.[1] : undefined) ??
      // GitHub's way. Anywhere else it is the language of a text.
      (holder === block ? /^\w{3,}$/.exec(holder.attribute("lang") ?? "")?.[0] : undefined);
    if (named) return NO_LANGUAGE.test(named.toLowerCase()) ? "" : named.toLowerCase();
  }
  return "";
}

/** A `code` that is shown as a block, or an editor's or Doxygen's `div` with an element for each line. */
export function isCodeBlock(element: Element): boolean {
  const { name, className, children } = element;
  if (name !== "code")
    return /(?:^|\s)(?:cm-content|CodeMirror-code|fragment)(?:\s|$)/.test(className) && hasLines(element);
  if (className !== "" && /language-|hljs|block/.test(className) && element.parent?.name !== "p")
    if (children.some((node) => typeof node === "string" && /\S\r?\n/.test(node))) return true;
  return children.length > 1 && hasLines(element);
}

function hasLines({ children }: Element): boolean {
  return children.some((node) => typeof node !== "string" && (LINE.test(node.className) || node.name === "pre"));
}

/** The code of a table that sets line numbers beside it, in one row or in a row for each line. Null for any other table. */
export function codeOfTable(table: Element): Element | null {
  const rows = elementsOf(table).flatMap((part) => (part.name === "tr" ? [part] : elementsOf(part)));
  const title = rows[0] && elementsOf(rows[0]).length === 1 && rows.length === 2 ? rows.shift() : undefined;
  const lines: Element[] = [];
  for (const row of rows) {
    const [numbers, code, more] = elementsOf(row);
    if (!numbers || !code || more || !isNumbers(numbers)) return null;
    const hasPre = (cell: Element): boolean => findNear(cell, 3, ({ name }) => name === "pre") !== null;
    const isCode = hasPre(code) || /code|line/i.test(code.className) || elementsOf(code)[0]?.name === "code";
    if (!isCode || !(GUTTER.test(numbers.className) || (rows.length === 1 && hasPre(numbers)))) return null;
    lines.push(Object.assign(code, { name: "div", id: "" }));
  }
  const [first] = lines;
  if (first === undefined) return null;
  const pre = lines.length === 1 ? findNear(first, 3, ({ name }) => name === "pre") : null;
  const block = pre ?? new Element("pre").setChildren(lines);
  const holder = Object.assign(new Element("div"), { id: table.id, className: table.className, parent: table.parent });
  if (title) holder.append(new Element("p").append(textOf(title)));
  holder.append(block);
  rewriteCode(block);
  return holder;
}

/** What stands beside a block of code and is none of it: a copy button, a column of numbers or its language's name. */
export function isCodeChrome(element: Element): boolean {
  const { name, className, parent } = element;
  const isControl = name === "button" || name === "clipboard-copy" || element.role === "button";
  if (isControl || /copy-?(?:button|btn|code)|code-?copy|clipboard/i.test(className)) {
    const text = shortText(element, 40);
    if (text !== null && /^(?:(?:copy|copied)(?: code| to clipboard)?!?\s*)+$/i.test(text)) return true;
  }
  if (/(?:^|\s)(?:line-numbers(?:-wrapper)?|linenos|linenodiv)(?:\s|$)/.test(className))
    return name !== "pre" && isNumbers(element);
  if (className === "lang") return parent !== null && LANGUAGE.test(parent.className);
  return className === "language-name" && parent?.className === "example-header";
}
